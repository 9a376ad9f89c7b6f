"""Notebook 09: pixel edges, union-find, the two passes, and the whole segmentation."""

from lessons.exercises.bank.nb09_graph_segmentation.edges import PIXEL_EDGES
from lessons.exercises.bank.nb09_graph_segmentation.passes import ABSORB_SMALL, MERGE_ALIKE
from lessons.exercises.bank.nb09_graph_segmentation.union_find import JOIN_COMPONENTS
from lessons.exercises.bank.nb09_graph_segmentation.whole import SEGMENT

EXERCISES = [PIXEL_EDGES, JOIN_COMPONENTS, MERGE_ALIKE, ABSORB_SMALL, SEGMENT]
