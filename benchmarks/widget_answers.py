"""Work every control of a widget in the browser, always to a setting that it has not yet drawn, and time the answers."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from playwright.sync_api import Locator

STEPS = 5  # for each slider, draggable box and clickable picture
SCROLLING = 500  # milliseconds for the browser to paint the cells that a jump brings into view
# Sets `window.answer` to the milliseconds from the next action to the frame that shows the new picture or text, and to
# the start of the busy sign. Each is null if it never came.
WATCH = """widget => { window.answer = new Promise(resolve => {
    const canvas = widget.querySelector(".lessons-canvas");
    const done = new AbortController();
    const options = {capture: true, signal: done.signal};
    let began, sign = null;
    function finish(drawn) {
        done.abort();
        watcher.disconnect();
        resolve([drawn, sign]);
    }
    for (const type of ["keydown", "click", "change"])
        window.addEventListener(type, () => began ??= performance.now(), options);
    canvas.querySelector(".busy-sign").addEventListener("transitionstart", () => sign ??= performance.now() - began, options);
    const watcher = new MutationObserver(() => requestAnimationFrame(() => finish(performance.now() - began)));
    for (const part of canvas.querySelectorAll(".panels, .readout")) watcher.observe(part, {childList: true, subtree: true});
    const giveUp = () => setTimeout(() => canvas.ariaBusy === "true" ? giveUp() : finish(null), 700);
    giveUp();
})}"""

Action = Callable[[], Any]


class Answer(NamedTuple):
    control: str
    drawn: float  # milliseconds
    sign: float | None


def slider_steps(widget: Locator) -> Iterator[tuple[str, Action]]:
    for slider in widget.locator(".widget-slider:visible").all():
        thumb = slider.locator(".noUi-handle").first
        low, now, high = (float(thumb.get_attribute(f"aria-value{end}") or 0) for end in ("min", "now", "max"))
        key = "ArrowRight" if high - now > now - low else "ArrowLeft"
        yield from STEPS * [(slider.locator(".widget-label").inner_text(), partial(thumb.press, key))]


def box_steps(widget: Locator) -> Iterator[tuple[str, Action]]:
    for number, handle in enumerate(widget.locator(".handle").all(), 1):
        yield from STEPS * [(f"box {number}", partial(handle.press, "ArrowRight"))]


def picture_clicks(widget: Locator) -> Iterator[tuple[str, Action]]:
    for picture in widget.locator("svg.clickable").all():
        for step in range(STEPS):
            yield "picture", partial(picture.click, position={"x": 20 + 35 * step, "y": 20 + 20 * step})


def presses(widget: Locator) -> Iterator[tuple[str, Action]]:
    for switch in widget.locator(".widget-checkbox:visible").all():
        yield switch.inner_text(), switch.locator("input").click
    for button in widget.locator("button.widget-button:visible").all():
        yield button.inner_text(), button.click


def menu_choices(widget: Locator) -> Iterator[tuple[str, Action]]:
    for dropdown in widget.locator(".widget-dropdown:visible").all():
        menu = dropdown.locator("select")
        first = menu.evaluate("menu => menu.selectedIndex")
        for index in range(min(menu.locator("option").count(), STEPS + 1)):
            if index != first:
                yield dropdown.locator(".widget-label").inner_text(), partial(menu.select_option, index=index)


def answers(widget: Locator) -> Iterator[Answer]:
    """An action that changes nothing, such as a step past a slider's end, is left out."""
    widget.scroll_into_view_if_needed()
    widget.page.wait_for_timeout(SCROLLING)
    for actions in (slider_steps, box_steps, picture_clicks, presses, menu_choices):
        for control, action in actions(widget):
            widget.locator(".lessons-canvas[aria-busy=false]").wait_for()
            widget.locator(".busy-sign").wait_for(state="hidden")  # or it would never be seen to start again
            widget.evaluate(WATCH)
            action()
            drawn, sign = widget.page.evaluate("window.answer")
            if drawn is not None:
                yield Answer(control, drawn, sign)
