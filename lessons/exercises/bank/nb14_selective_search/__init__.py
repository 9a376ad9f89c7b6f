"""Notebook 14: pooling many trees, the paper's ranking, duplicate removal, MABO, and ranking by coverage."""

from lessons.exercises.bank.nb14_selective_search.covering import PICK_BY_COVERAGE
from lessons.exercises.bank.nb14_selective_search.judging import MABO
from lessons.exercises.bank.nb14_selective_search.ordering import PAPER_RANKING, REMOVE_DUPLICATES
from lessons.exercises.bank.nb14_selective_search.pooling import DIVERSIFY

EXERCISES = [DIVERSIFY, PAPER_RANKING, REMOVE_DUPLICATES, MABO, PICK_BY_COVERAGE]
