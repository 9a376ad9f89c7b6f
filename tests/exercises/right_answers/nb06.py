import numpy as np

from lessons import iou_matrix


def linear_decay(overlap, thresh):
    return 1 - overlap * (overlap > thresh)


def gaussian_decay(overlap, sigma):
    return np.exp(-1 / sigma) ** np.square(overlap)


def decay_scores(best, others, thresh, sigma, method):
    rows = np.array(others, float).reshape(-1, 5)
    overlaps = iou_matrix([best], rows)[0]
    rows[:, 4] *= gaussian_decay(overlaps, sigma) if method == "gaussian" else linear_decay(overlaps, thresh)
    return rows


def soft_nms(boxes, thresh, sigma, score_thresh, method):
    """Sorts the tail again in every round, and leaves the cut-off to the end."""
    rows = np.array(boxes, np.float32).reshape(-1, 5)
    for i in range(len(rows)):
        rows[i:] = rows[i:][np.argsort(-rows[i:, 4], kind="stable")]
        rows[i + 1 :] = decay_scores(rows[i], rows[i + 1 :], thresh, sigma, method)
    return rows[rows[:, 4] > np.float32(score_thresh)]
