"""Drive a real JupyterLab in Chromium. Run it on a notebook for screenshots:

uv run python -m tests.browser.lab solutions/01_boxes_and_iou.ipynb FOLDER [--dark]
"""

import contextlib
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

QUIET_BROWSER = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--no-proxy-server"]
QUIET_LAB = ["--no-browser", "--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
LAUNCH = "import pathlib, sys; from lessons.course.server import launch; launch(pathlib.Path(), '', sys.argv[1:])"
IDLE = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
SETTINGS = {"notebook-extension/tracker": '{"windowingMode": "none"}'}


def find_chromium():
    names = [os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome", "chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@contextlib.contextmanager
def browser_page(width=1200, height=1000):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET_BROWSER)
        yield browser.new_page(viewport={"width": width, "height": height})
        browser.close()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for_port(port):
    for _ in range(1200):
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.1)
    raise TimeoutError("JupyterLab did not start")


def stop_tree(process):
    for member in [*psutil.Process(process.pid).children(recursive=True), process]:
        with contextlib.suppress(psutil.NoSuchProcess):
            member.kill()
    process.wait()


class Lab:
    def __init__(self, page, folder, address):
        self.page, self.folder, self.address = page, folder, address

    def command(self, name, **arguments):
        self.page.evaluate("([name, args]) => jupyterapp.commands.execute(name, args).then(() => 0)", [name, arguments])

    def run(self, notebook):
        self.open(notebook)
        self.run_all()

    def open(self, notebook):
        """Open a copy of a notebook."""
        shutil.copy(notebook, self.folder)
        self.page.goto(self.address.format(Path(notebook).name))
        self.page.wait_for_function(IDLE, timeout=120_000)
        if self.page.evaluate("!jupyterapp.shell.leftCollapsed"):
            self.command("application:toggle-left-area")

    def run_all(self):
        self.command("notebook:run-all-cells")
        self.page.wait_for_function(IDLE, timeout=120_000)
        self.page.wait_for_function(
            """() => document.querySelectorAll(".lessons-canvas").length >= [...jupyterapp.shell.currentWidget.model.cells]
                .flatMap(cell => cell.outputs?.toJSON() ?? [])
                .filter(output => output.data?.["application/vnd.jupyter.widget-view+json"]).length"""
        )

    def widgets(self):
        return self.page.locator(".jp-OutputArea-output:has(.lessons-canvas)").all()

    def screenshots(self, folder):
        """The whole notebook, a screenful at a time."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        scroller = self.page.locator(".jp-Notebook .jp-WindowedPanel-outer")
        last = self.page.locator(".jp-Cell").last.evaluate("cell => cell.offsetTop + cell.offsetHeight")
        for number, top in enumerate(range(0, last, scroller.evaluate("node => node.clientHeight") - 40)):
            scroller.evaluate("(node, top) => node.scrollTo(0, top)", top)
            self.page.wait_for_timeout(200)
            scroller.screenshot(path=Path(folder, f"{number:02}.png"))


@contextlib.contextmanager
def open_lab(dark=False, width=1200, height=1000):
    """JupyterLab as `lessons start` serves it, on a free local port, with its own empty folder and settings."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder, settings, port, token = (
            Path(scratch, "work"),
            Path(scratch, "settings"),
            free_port(),
            secrets.token_hex(),
        )
        folder.mkdir()
        theme = {"apputils-extension/themes": '{"theme": "JupyterLab Dark"}'} if dark else {}
        for name, text in (SETTINGS | theme).items():
            path = settings / "@jupyterlab" / f"{name}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        private = {
            "JUPYTERLAB_SETTINGS_DIR": str(settings),
            "JUPYTERLAB_WORKSPACES_DIR": scratch,
            "JUPYTER_TOKEN": token,
        }
        command = [sys.executable, "-c", LAUNCH, f"--port={port}", *QUIET_LAB]
        server = subprocess.Popen(command, cwd=folder, env=os.environ | private, stdout=subprocess.DEVNULL)
        try:
            wait_for_port(port)
            with browser_page(width, height) as page:
                yield Lab(page, folder, f"http://127.0.0.1:{port}/lab/tree/{{}}?reset&token={token}")
        finally:
            stop_tree(server)


if __name__ == "__main__":
    with open_lab(dark="--dark" in sys.argv, height=1900) as lab:
        lab.run(sys.argv[1])
        lab.screenshots(sys.argv[2])
