"""Figures published by Uijlings, van de Sande, Gevers and Smeulders, "Selective Search for Object Recognition" (2013)."""

# On the VOC2007 test set.
PAPER_MODES = {
    "single": {"recall": 0.840, "mabo": 0.690, "boxes": 289},
    "fast": {"recall": 0.980, "mabo": 0.804, "boxes": 2134},
    "quality": {"recall": 0.991, "mabo": 0.879, "boxes": 10097},
}
# MABO of one hierarchy in RGB with k = 50, on VOC2007 trainval.
PAPER_TERMS = {"C": 0.635, "T": 0.581, "S": 0.640, "F": 0.634, "CTSF": 0.676}
