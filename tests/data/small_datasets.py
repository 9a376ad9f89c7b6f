"""One tiny data set, written in each format: a picture with a 猫 and an ignored dog, and a picture with nothing."""

import json

from PIL import Image

from lessons import shape_scene

BOX = [10.5, 20, 50, 60]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8-sig")


def write_images(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("a b.PNG", "empty.jpg"):
        Image.fromarray(shape_scene(0, width=100, height=80).image).save(folder / name)


def voc_object(name, box, extra=""):
    corners = "".join(f"<{tag}>{value}</{tag}>" for tag, value in zip(["xmin", "ymin", "xmax", "ymax"], box))
    return f"<object><name>{name}</name>{extra}<bndbox>{corners}</bndbox></object>"


def voc(root, images="JPEGImages", labels="Annotations"):
    write_images(root / images)
    part = voc_object("head", [1, 1, 2, 2]).replace("object", "part")
    objects = voc_object("猫", [11.5, 21, 50, 60], part) + voc_object("dog", [0, 1, 5, 5], "<difficult>1</difficult>")
    size = "<size><width>100</width><height>80</height></size>"
    write(root / labels / "a b.xml", f"<annotation><filename>old name.jpg</filename>{size}{objects}</annotation>")
    write(root / labels / "empty.xml", "<annotation><size><weight>1</weight></size></annotation>")
    return root


def coco(root):
    write_images(root / "val2017")
    content = {
        "images": [
            {"id": 0, "file_name": "C:\\x\\a b.PNG", "width": 100, "height": 80},
            {"id": 1, "file_name": "empty.jpg"},
        ],
        "categories": [{"id": 0, "name": "猫"}, {"id": 7, "name": "dog"}],
        "annotations": [
            {"id": 0, "image_id": 0, "category_id": 0, "bbox": [10.5, 20, 39.5, 40]},
            {"id": 1, "image_id": 0, "category_id": 7, "bbox": [0, 0, 5, 5], "iscrowd": 1},
        ],
    }
    write(root / "annotations" / "instances_val2017.json", json.dumps(content, ensure_ascii=False))
    return root


def yolo(root, images="images/val", labels="labels/val"):
    write_images(root / images)
    write(root / "data.yaml", "train: images/absent\nval: images/val\nnames: [猫, no]\n")
    write(root / labels / "a b.txt", "0 0.3025 0.5 0.395 0.5\r\n\r\n")
    write(root / labels / "empty.txt", "")
    return root
