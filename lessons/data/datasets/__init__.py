"""Readers for Pascal VOC, COCO and YOLO data sets."""
