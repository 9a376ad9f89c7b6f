"""A knock-out tournament that keeps track of the highest of many changing scores.

Node 1 is the final, node n is played between the winners of 2n and 2n + 1, and the second half of the nodes are the
entrants. It does a priority queue's job with no branch for the processor to guess wrong, and so several times faster.
"""

import numpy as np

from lessons.algorithms.compiling import inlined, kernel
from lessons.vocabulary import Array

OUT = -1.0  # below any score


@inlined
def play(bests: Array, winners: Array, node: int) -> None:
    """On a tie the left side wins, which holds the earlier rows."""
    side = np.uint64(2 * node + (bests[2 * node + 1] > bests[2 * node]))
    bests[node], winners[node] = bests[side], winners[side]


@kernel
def new_tournament(scores: Array) -> tuple[Array, Array]:
    """Each node's winning score, and the row that has it."""
    half = 1
    while half < len(scores):
        half *= 2
    bests, winners = np.full(2 * half, OUT), np.zeros(2 * half, np.int64)
    for row in range(len(scores)):
        bests[half + row], winners[half + row] = scores[row], row
    for node in range(half - 1, 0, -1):
        play(bests, winners, node)
    return bests, winners


@inlined
def change_score(bests: Array, winners: Array, row: int, score: float) -> None:
    node = len(bests) // 2 + row
    bests[node] = score
    while node > 1:
        node >>= 1
        play(bests, winners, node)
