"""Notebook 13: which regions touch, what a merge does to that, the grouping loop, and its priority queue."""

from lessons.exercises.bank.nb13_hierarchical_grouping.adjacency import ADJACENT_PAIRS
from lessons.exercises.bank.nb13_hierarchical_grouping.loop import GROUP
from lessons.exercises.bank.nb13_hierarchical_grouping.queued import GROUP_WITH_QUEUE
from lessons.exercises.bank.nb13_hierarchical_grouping.step import PAIRS_AFTER_MERGE

EXERCISES = [ADJACENT_PAIRS, PAIRS_AFTER_MERGE, GROUP, GROUP_WITH_QUEUE]
