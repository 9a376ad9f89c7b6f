"""Notebook 06: linear and Gaussian decay, one round of decay, and Soft-NMS."""

from lessons.exercises.bank.nb06_soft_nms.factors import GAUSSIAN_DECAY, LINEAR_DECAY
from lessons.exercises.bank.nb06_soft_nms.rounds import DECAY_SCORES, SOFT_NMS

EXERCISES = [LINEAR_DECAY, GAUSSIAN_DECAY, DECAY_SCORES, SOFT_NMS]
