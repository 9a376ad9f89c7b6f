"""Figures for notebook 00."""

from lessons.data.coins import coin_detections, coin_template
from lessons.data.photos import photo
from lessons.display.figures.nb02 import coin_outlines
from lessons.display.palette import ON_PHOTO
from lessons.display.scene import Rect, photo_scene
from lessons.display.still import Picture, draw_scenes
from lessons.vocabulary import Array


def before_and_after(detections: Array, kept: Array) -> Picture:
    image = photo("coins")
    scenes = [
        photo_scene(image, [coin_outlines(boxes)], f"{title}: {len(boxes):,} boxes", 375)
        for title, boxes in [("Proposed", detections), ("After suppression", kept)]
    ]
    return draw_scenes(scenes, "The coins photo twice: under thousands of boxes, and with one box on each coin.")


def scored_windows() -> Picture:
    """The template, and the detector's scores for four windows of one size."""
    image, every, side, margin = photo("coins"), coin_detections(least_score=-1), 44, 4
    windows = {"On a coin": (252, 173), "Just off": (253, 174), "Half off": (232, 173), "Between": (222, 140)}
    scenes = [photo_scene(coin_template(), [], "The template", 140)]
    for name, (x, y) in windows.items():
        score = every[(every[:, :4] == [x, y, x + side, y + side]).all(axis=1), 4].item()
        crop = image[y - margin : y + side + margin, x - margin : x + side + margin]
        outline = Rect((margin, margin, margin + side, margin + side), ON_PHOTO)
        scenes.append(photo_scene(crop, [outline], f"{name}: {score:.2f}".replace("-", "−"), 135))
    return draw_scenes(scenes, "The template coin, and four windows whose scores are high only on or near a coin.")
