"""Draw the README's picture: `uv run python -m reading_edition.cover`."""

from pathlib import Path

import lessons
from lessons.data.coin_search import scored_proposals
from lessons.display.palette import ON_PHOTO
from lessons.display.region_images import mean_colours, outlined
from lessons.display.scene import Outlines, photo_scene
from lessons.display.still import draw_scenes


def main() -> None:
    coffee, coins = lessons.photo("coffee")[::2, 22:-22:2], lessons.photo("coins")
    labels = lessons.segment(coffee, 100, min_size=40)
    tree = lessons.group_regions(coffee, labels)
    regions = tree.owners_after(len(tree.children) - 9)[labels]
    proposed = scored_proposals(coins)
    likely = proposed[proposed[:, 4] > 0.55]
    kept = lessons.nms_for(likely, 0.3)
    panels = {
        f"Segment: {labels.max() + 1} pieces": (outlined(mean_colours(coffee, labels), labels, "white"), []),
        "Group: 10 regions left": (outlined(mean_colours(coffee, regions), regions, "white"), []),
        "Rank: the first 12 boxes": (coffee, [Outlines(lessons.selective_search(coffee)[:12], ON_PHOTO, 1.2)]),
        f"Propose: {len(proposed):,} boxes": (coins, [Outlines(proposed, ON_PHOTO, 0.3, 0.35)]),
        f"Score: {len(likely)} look like coins": (coins, [Outlines(likely, ON_PHOTO, 0.7)]),
        f"Suppress: {len(kept)} remain": (coins, [Outlines(kept, ON_PHOTO, 1.6)]),
    }
    scenes = [photo_scene(image, shapes, title, 250) for title, (image, shapes) in panels.items()]
    draw_scenes(scenes, "").save(Path(__file__).parents[1] / "docs" / "images" / "cover.jpg")


if __name__ == "__main__":
    main()
