"""Widgets as a learner works them on a 1280 by 720 screen. Each test runs one cell, and all share a kernel."""

import io
import re

import nbformat
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import lessons
from lessons.data.coins import template_scores
from tests.browser.lab import IDLE, open_lab

SLOW = 60_000  # milliseconds
CELL = "jupyterapp.shell.currentWidget.model.cells.get(0)"
TURNED_BOX = """
from lessons.display.explorer import Explorer, Frame
from lessons.display.scene import Scene, turned_box
def draw(a):
    return Frame([Scene((0, 0, 40, 40), [turned_box(a, "orange", "a", fill=0.2, handle="a")], width=400)], [str(a)])
Explorer(draw, "A turned box.", boxes={"a": [20, 20, 16, 8, 0]})
"""
SLOW_ACTIONS = """
import time
from lessons.display.explorer import Explorer, Frame, button
from lessons.display.scene import Scene
def think(*_):
    time.sleep(1.5)
Explorer(lambda: Frame([Scene((0, 0, 9, 9), [])]), "Nothing.", extras=[button("Think", think)], clicks={0: think})
"""
UNSURE_SCORER = """
import time, numpy as np, lessons
class Unsure:
    names = ["cup", "cat"]
    def __call__(self, image, boxes):
        time.sleep(1.5)
        return np.tile([0.2, 0.35], (len(boxes), 1))
lessons.chapter("15")[1].detector_explorer(Unsure())
"""


@pytest.fixture(scope="module")
def lab(chromium, tmp_path_factory):
    path = tmp_path_factory.mktemp("notebook") / "widget.ipynb"
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell()], metadata=kernel), path)
    with open_lab(width=1280, height=720) as opened:
        opened.open(path)
        opened.command("application:toggle-left-area")  # open, as a learner finds it
        yield opened


def run(lab, source):
    lab.command("notebook:clear-all-cell-outputs")
    lab.page.evaluate(f"source => {CELL}.sharedModel.setSource(source)", source)
    lab.command("notebook:run-all-cells")
    widget = lab.page.locator(".lessons-explorer")
    expect(widget.locator(".lessons-canvas[aria-busy=false]")).to_be_visible(timeout=SLOW)
    widget.scroll_into_view_if_needed()
    return widget


def show(lab, number, name):
    return run(lab, f"import lessons\nlessons.chapter('{number}')[1].{name}()")


def reads(widget, words):
    expect(widget.locator(".readout")).to_contain_text(words, timeout=SLOW)


def upload(widget, name, content):
    with widget.page.expect_file_chooser() as chooser:
        widget.get_by_role("button", name="Upload").click()
    chooser.value.set_files({"name": name, "mimeType": "image/png", "buffer": content})


def portrait():
    file = io.BytesIO()
    Image.fromarray(np.rot90(lessons.photo("coffee"))).resize((600, 900)).save(file, "png", compress_level=1)
    return file.getvalue()


def middle(node):
    place = node.bounding_box()
    return np.array([place["x"] + place["width"] / 2, place["y"] + place["height"] / 2])


def drag(page, start, step):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*(start + step), steps=3)
    page.mouse.up()


def click_track(widget):
    track = widget.locator(".noUi-base").first
    track.click(position={"x": track.bounding_box()["width"] * 0.4, "y": 1})
    expect(widget.locator(".noUi-state-tap")).to_have_count(0)
    return int(widget.locator(".widget-readout").first.text_content())


def test_letters_stay_in_the_widget_after_the_track_or_the_menu(lab):
    widget = show(lab, "14", "proposal_browser")
    count = click_track(widget)
    reads(widget, f"first {count:,},")
    lab.page.keyboard.press("l")
    reads(widget, f"first {count - 50:,},")
    widget.get_by_label("photo").focus()
    lab.page.keyboard.press("m")
    reads(widget, f"first {count:,},")
    expect(widget.locator(".title")).to_contain_text("coins")
    click_track(widget)
    lab.page.keyboard.press("m")
    assert lab.page.evaluate(f"{CELL}.type") == "code"


def test_arrows_move_a_slider_after_a_click_on_its_track(lab):
    widget = show(lab, "13", "merge_explorer")
    merge = click_track(widget)
    for step in (1, 2):
        lab.page.keyboard.press("ArrowRight")
        expect(widget.locator(".title").first).to_contain_text(f"Merge {merge + step}:")


def test_segment_counts_are_the_librarys_and_a_bad_uploads_error_clears(lab):
    widget = show(lab, "09", "segment_explorer")
    reads(widget, f"Segments: {lessons.segment(lessons.photo('astronaut'), 300, 0.8, 50).max() + 1}.")
    upload(widget, "bad.png", b"no")
    expect(widget).to_contain_text("bad.png")
    widget.get_by_label("photo").select_option("coins")
    reads(widget, f"Segments: {lessons.segment(lessons.photo('coins'), 300, 0.8, 50).max() + 1}.")
    expect(widget).not_to_contain_text(re.compile("bad.png|Shrunk"))


@pytest.mark.parametrize(
    "maker",
    ["09 segment_explorer", "10 colour_explorer", "12 pair_explorer", "13 merge_explorer", "14 proposal_browser"],
)
def test_a_portrait_photo_is_in_view_with_its_controls_and_says_that_it_shrank(lab, maker):
    widget = show(lab, *maker.split())
    upload(widget, "tall.png", portrait())
    expect(widget).to_contain_text("Shrunk from 600 × 900", timeout=SLOW)
    lab.page.wait_for_function(
        """() => { const image = document.querySelector(".lessons-canvas img");
        return image.naturalHeight > image.naturalWidth }""",
        timeout=SLOW,
    )
    widget.evaluate("node => new Promise(requestAnimationFrame).then(() => node.scrollIntoView({block: 'center'}))")
    expect(widget).to_be_in_viewport(ratio=0.999)
    assert widget.locator("img").first.bounding_box()["height"] > 200


def test_two_clicked_regions_show_four_terms_that_add_up(lab):
    widget = show(lab, "12", "pair_explorer")
    before = widget.locator(".readout").text_content()
    widget.locator("svg.clickable").first.click(position={"x": 30, "y": 30})
    expect(widget.locator(".readout")).not_to_have_text(before)
    *terms, total = map(float, re.findall(r"\d\.\d+", widget.locator(".readout").text_content()))
    assert len(terms) == 4 and round(sum(terms), 2) == total


def test_a_box_around_another_moves_by_its_inside(lab):
    widget = show(lab, "01", "iou_explorer")
    unit = widget.locator("svg").first.bounding_box()["width"] / 32.5
    drag(lab.page, middle(widget.locator("[data-grip=b]")), np.array([-8, -8]) * unit)
    reads(widget, "b = [10, 6, 14, 10]")
    drag(lab.page, middle(widget.locator("[data-box=a]")) - (3 * unit, 0), np.array([1, 1]) * unit)
    reads(widget, "a = [5, 4, 17, 16]    b = [10, 6, 14, 10]")
    drag(lab.page, middle(widget.locator("[data-box=b]")), np.array([1, 0]) * unit)
    reads(widget, "a = [5, 4, 17, 16]    b = [11, 6, 15, 10]")


def test_diou_adds_up_and_its_bar_goes_below_zero(lab):
    widget = show(lab, "04", "diou_explorer")
    widget.locator(".widget-readout").first.fill("5")
    lab.page.keyboard.press("Enter")
    reads(widget, "− 5 ×")
    overlap, penalty, total = map(float, re.findall(r"\d\.\d+", widget.locator(".readout").text_content()))
    assert round(overlap - 5 * penalty, 3) == total
    drag(lab.page, middle(widget.locator("[data-box=b]")), np.array([70, 110]))
    reads(widget, "= −0.")
    # In one step, since the drag's later frames replace these shapes.
    bar, zero = widget.locator(".panel").last.evaluate(
        """panel => ["path", "polyline"].map(tag => [...panel.querySelectorAll(tag)].at(-1).getBoundingClientRect().toJSON())"""
    )
    assert bar["width"] > 10 and bar["right"] == pytest.approx(zero["x"] + zero["width"] / 2, abs=1)


def test_the_count_of_coin_like_windows_is_not_the_cap(lab):
    widget = show(lab, "04", "coin_explorer")
    widget.get_by_label("photo").select_option("cat")
    reads(widget, f"above 0.6: {(template_scores(lessons.photo('cat').mean(axis=2))[:, 4] > 0.6).sum():,}.")


def test_a_slow_upload_shows_the_busy_sign_and_then_the_best_score(lab):
    widget = run(lab, UNSURE_SCORER)
    sign = widget.locator(".busy-sign")
    expect(sign).to_be_hidden()
    upload(widget, "tall.png", portrait())
    expect(sign).to_be_visible()
    expect(sign).to_be_hidden(timeout=SLOW)
    reads(widget, "0.350, for “cat”")


@pytest.mark.parametrize("target", ["button", "svg.clickable"])
def test_a_slow_click_shows_the_busy_sign(lab, target):
    widget = run(lab, SLOW_ACTIONS)
    sign = widget.locator(".busy-sign")
    widget.locator(target).click()
    lab.page.wait_for_timeout(300)
    expect(sign).to_be_visible()
    expect(sign).to_be_hidden(timeout=SLOW)


def test_a_turned_box_moves_grows_and_turns_by_pointer_and_by_keys(lab):
    widget = run(lab, TURNED_BOX)
    body, grip, knob = (widget.locator(f"[data-{part}=a]") for part in ("box", "grip", "knob"))
    drag(lab.page, middle(body), np.array([20, -10]))
    reads(widget, "[22, 19, 16, 8, 0]")
    drag(lab.page, middle(knob), middle(body) + np.array([80, 0]) - middle(knob))
    reads(widget, "[22, 19, 16, 8, 90]")
    drag(lab.page, middle(grip), np.array([-10, 20]))  # its width now runs down the screen
    reads(widget, "[22, 19, 20, 10, 90]")
    for key in ["ArrowLeft", "Shift+ArrowDown", "Tab", "Shift+ArrowLeft", "ArrowRight"]:
        lab.page.keyboard.press(key)
    reads(widget, "[21, 19, 20, 11, 76]")
    corners = np.array(widget.locator("polygon").get_attribute("points").split(), float).reshape(4, 2)
    origin = widget.locator("svg").bounding_box()
    assert middle(grip) - (origin["x"], origin["y"]) == pytest.approx(corners[3], abs=1)


def test_no_news_is_offered(lab):
    assert not lab.page.evaluate("jupyterapp.isPluginActivated('@jupyterlab/apputils-extension:announcements')")
    expect(lab.page.get_by_text("Jupyter news")).to_have_count(0)


def test_after_a_restart_a_widget_says_what_to_do_until_it_is_run_again(lab):
    widget = show(lab, "01", "iou_explorer")
    words = lab.page.locator(".lessons-asleep")
    expect(words).to_be_hidden()
    lab.command("docmanager:save")
    lab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(words).to_be_visible()
    expect(widget.locator("svg").first).to_be_visible()

    lab.page.goto(lab.address.format("widget.ipynb"))
    lab.page.wait_for_function(IDLE, timeout=SLOW)
    error = lab.page.get_by_text("model not found")
    expect(error).to_be_attached(timeout=SLOW)
    expect(error).to_be_hidden()
    expect(words).to_be_visible()
    show(lab, "01", "iou_explorer")
    expect(words).to_be_hidden()
