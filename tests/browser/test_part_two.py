"""Part II's proposal browser, in real JupyterLab."""

import pytest
from PIL import Image
from playwright.sync_api import expect

import lessons
from tests.course.notebooks import ROOT

SEARCH_TIME = 30_000  # milliseconds


@pytest.fixture
def browser(lab):
    lab.run(ROOT / "notebooks" / "14_selective_search.ipynb")
    [widget] = lab.widgets()
    widget.scroll_into_view_if_needed()
    return widget


def expect_boxes(widget, total, shown):
    """Both the words and the drawing."""
    words = f"Proposals: {total:,}. Showing the first {shown:,},"
    expect(widget.locator(".readout")).to_contain_text(words, timeout=SEARCH_TIME)
    assert drawing(widget).count("Z") == shown


def drawing(widget):
    return widget.locator(".lessons-canvas path").last.get_attribute("d")


def test_keys_and_buttons_show_more_and_fewer(lab, browser):
    total = len(lessons.selective_search(lessons.photo("coins")))
    expect_boxes(browser, total, 100)
    first_hundred = drawing(browser)
    browser.locator(".lessons-canvas svg").click()
    for key, shown in zip("mmllllm", [150, 200, 150, 100, 50, 50, 100]):
        lab.page.keyboard.press(key)
        expect_boxes(browser, total, shown)
    for label, shown in [("50 more", 150), ("50 more", 200), ("50 fewer", 150)]:
        browser.get_by_role("button", name=label).click()
        expect_boxes(browser, total, shown)
        assert drawing(browser).startswith(first_hundred)
    lab.page.keyboard.press("m")  # with a button in focus, where JupyterLab would turn the cell into Markdown
    expect_boxes(browser, total, 200)


def test_an_uploaded_photo_is_searched_and_its_name_is_only_text(lab, browser, tmp_path):
    name, image = "<b>猫.png", lessons.shape_scene(1, width=160, height=120).image
    Image.fromarray(image).save(tmp_path / "photo.png")  # Windows allows no < in the name of a real file
    with lab.page.expect_file_chooser() as chooser:
        browser.get_by_role("button", name="Upload").click()
    chooser.value.set_files({"name": name, "mimeType": "image/png", "buffer": (tmp_path / "photo.png").read_bytes()})
    title = browser.locator(".lessons-canvas .title")
    expect(title).to_have_text(f"{name}, searched at 160 × 120 in fast mode", timeout=SEARCH_TIME)
    expect(browser.locator(".lessons-canvas img")).to_have_js_property("naturalWidth", 160)
    expect(browser.get_by_label("photo").locator("option:checked")).to_have_text(name)
    assert browser.locator("b").count() == 0
    expect_boxes(browser, len(lessons.selective_search(image)), 100)

    browser.get_by_label("mode", exact=True).select_option("quality")
    expect_boxes(browser, len(lessons.selective_search(image, "quality")), 100)
    by_coverage = drawing(browser)
    browser.get_by_label("ranking").select_option("paper")
    expect(browser.locator(".readout")).to_contain_text("in the paper ranking", timeout=SEARCH_TIME)
    assert drawing(browser) != by_coverage
    browser.get_by_label("working size").select_option(index=2)
    expect(title).to_contain_text("searched at 267 × 200 in quality mode", timeout=SEARCH_TIME)
