"""Notebook 16: count the work in greedy NMS, then vectorise it, compile it and skip most of it."""

from lessons.exercises.bank.nb16_making_it_fast.cells import CELLS_TOUCHED, GRID_NMS
from lessons.exercises.bank.nb16_making_it_fast.loops import COUNT_IOUS, NMS_RANKED
from lessons.exercises.bank.nb16_making_it_fast.vectorised import IOU_WITH_ALL

EXERCISES = [COUNT_IOUS, IOU_WITH_ALL, NMS_RANKED, CELLS_TOUCHED, GRID_NMS]
