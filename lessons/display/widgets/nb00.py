"""The widget of notebook 00: the coin detector, with its score cut-off and its last step to switch on and off."""

from lessons.algorithms.suppression import nms_for
from lessons.data.coins import COIN_BOXES, coin_detections
from lessons.data.photos import photo
from lessons.display.explorer import Explorer, Frame, slider, switch
from lessons.display.figures.nb02 import coin_outlines, coins_found
from lessons.display.palette import REMOVED
from lessons.display.scene import Shape, Text, photo_scene


def detector_explorer() -> Explorer:
    image, detections = photo("coins"), coin_detections()

    def draw(cutoff: float, suppress: bool) -> Frame:
        boxes = detections[detections[:, 4] > cutoff]
        if suppress:
            boxes = nms_for(boxes, 0.3)
        found = coins_found(boxes)
        shapes: list[Shape] = [coin_outlines(boxes)]
        for (x1, y1, x2, y2), is_found in zip(COIN_BOXES, found):
            if not is_found:
                shapes.append(Text((x1 + x2) / 2, (y1 + y2) / 2, "missed", REMOVED, size=13, halo=True))
        title = f"Boxes scoring above {cutoff:.2f}" + ", after suppression" * suppress
        readout = f"Boxes: {len(boxes):,}. Coins found: {found.sum()} of {len(found)}."
        return Frame([photo_scene(image, shapes, title, 540)], [readout])

    controls = {
        "cutoff": slider("Score cut-off", 0.7, 0.6, 0.95, 0.01),
        "suppress": switch("Suppress duplicates", False),
    }
    return Explorer(draw, "The coins photo with the boxes that score above a cut-off.", controls)
