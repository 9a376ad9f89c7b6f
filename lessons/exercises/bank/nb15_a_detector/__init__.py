"""Notebook 15: the three pieces that join proposals to suppression."""

from lessons.exercises.bank.nb15_a_detector.pipeline import DETECT
from lessons.exercises.bank.nb15_a_detector.scoring import CLASS_PROBABILITIES
from lessons.exercises.bank.nb15_a_detector.warping import CROP_AND_WARP

EXERCISES = [CROP_AND_WARP, CLASS_PROBABILITIES, DETECT]
