import os
import subprocess
import sys
import threading
from pathlib import Path

import platformdirs
import psutil
import pytest
from filelock import FileLock
from numba.core import event
from numba.core.dispatcher import Dispatcher

import lessons
from lessons.algorithms.fast import compiling
from lessons.cli import main
from lessons.course import warm_up
from lessons.course.background import in_background

USE_EVERYTHING = """
import numpy as np
import lessons
from lessons.course.warm_up import announcing
from lessons.data.box_clouds import scattered

lessons.warm_up()
with announcing() as announcer:
    for count in (0, 1, 5, 500, 25_000):
        rows = scattered(count)
        for given in (rows, rows.astype("f4"), np.asfortranarray(rows), rows.astype(int)):
            lessons.nms(given[:, :4], given[:, 4], 0.5)
            lessons.nms(given[:, :4], given[:, 4], 1, classes=np.arange(count) % 3)
            lessons.nms_for(given, 0.5), lessons.gaussian_nms(given, 1, 0.5), lessons.soft_nms(given, 0.5)
    lessons.selective_search(lessons.photo("cat")[:150, :150], "fast")
    lessons.segment(lessons.photo("coins"))
print("compiled again:", announcer.compiled)
"""


def test_nothing_is_left_to_compile_after_warming_up():
    run = subprocess.run([sys.executable, "-c", USE_EVERYTHING], capture_output=True, text=True, check=True)
    assert run.stdout.splitlines()[-1] == "compiled again: False"


def test_a_read_only_install_keeps_its_machine_code_in_the_users_cache(monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert compiling.cache_folder() == platformdirs.user_cache_path("propose-and-suppress")


def test_the_caches_paths_leave_room_under_windows_limit():
    lessons.warm_up()
    modules = [module for name, module in sys.modules.items() if name.startswith("lessons.")]
    kernels = [value for module in modules for value in vars(module).values() if isinstance(value, Dispatcher)]
    folders = {Path(kernel.stats.cache_path) for kernel in kernels if kernel.stats.cache_path}
    saved = [path.relative_to(compiling.cache_folder()) for folder in folders for path in folder.rglob("*.nbc")]
    # Numba first writes each file under a longer name.
    longest = max(len(f"lessons/__pycache__/{path}.tmp.0123456789abcdef") for path in saved)
    assert longest <= 100


def test_a_kernel_runs_where_its_machine_code_cannot_be_saved(tmp_path, monkeypatch):
    (tmp_path / "not a folder").touch()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "not a folder"))
    assert compiling.kernel(lambda number: number + 1)(2) == 3


# Prints the kernels that some chapters' widgets need and `warm_up` left out, whether or not the cache holds them.
WORK_THE_WIDGETS = """
import gc, sys
from numba.core.dispatcher import Dispatcher
import lessons

def loaded():
    kernels = [one for one in gc.get_objects() if issubclass(type(one), Dispatcher)]
    return {(one.__name__, str(types)) for one in kernels for types in one.signatures}

numbers = sys.argv[1:]
lessons.chapter(numbers[0])
lessons.warm_up()
before = loaded()
from tests.chapters.test_widgets import MAKERS, moves
for maker in MAKERS:
    if maker.id[2:4] in numbers:
        list(moves(maker.values[0]()))
print("left out:", sorted(loaded() - before))
"""


@pytest.mark.parametrize("numbers", [["00"], ["17", "18", "19", "20", "21", "22", "23"]], ids=["opening", "part_four"])
def test_a_chapters_warm_up_reaches_all_that_its_widgets_call(numbers):
    command = [sys.executable, "-c", WORK_THE_WIDGETS, *numbers]
    run = subprocess.run(command, capture_output=True, text=True, check=True, cwd=Path(__file__).parents[2])
    assert run.stdout.splitlines()[-1] == "left out: []"


@pytest.mark.parametrize(("number", "groups"), [("00", 2), ("01", 3), ("17", 5)])
def test_a_notebook_waits_only_for_its_own_groups(number, groups):
    code = f"""import contextlib, lessons, lessons.course.warm_up as module
module.sole_compiler = lambda name: contextlib.nullcontext(print(name))
lessons.check, lessons.hint, lessons.chapter("{number}")
lessons.warm_up()"""
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert len(run.stdout.split()) == groups


def test_a_group_waits_for_whoever_is_compiling_it_and_says_so(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(warm_up, "LOADING_SECONDS", 0)
    other = FileLock(tmp_path / "group.lock")
    other.acquire()
    finish = warm_up.FirstCompile(other.release)
    with warm_up.announcing(), event.install_listener(warm_up.WAITING, finish), warm_up.sole_compiler("group"):
        assert not other.is_locked
    assert warm_up.MESSAGE in capsys.readouterr().err


def test_a_group_goes_ahead_where_no_lock_can_be_made(tmp_path, monkeypatch):
    (tmp_path / "not a folder").touch()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "not a folder"))
    calls = []
    warm_up.group(lambda: calls.append("called"))()
    assert calls == ["called"]


def work_for_ever():
    Path(os.environ["STARTED"]).write_text("yes")
    threading.Event().wait()


def test_ctrl_c_stops_the_background_work(tmp_path, monkeypatch):
    monkeypatch.setenv("STARTED", str(tmp_path / "started"))
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    with pytest.raises(KeyboardInterrupt), in_background(work_for_ever) as process:
        raise KeyboardInterrupt
    assert process.returncode


def test_background_work_ends_when_its_parent_is_killed(tmp_path):
    code = f"""from {__name__} import *
with in_background(work_for_ever) as process:
    while process.poll() is None and not os.path.exists(os.environ["STARTED"]):
        threading.Event().wait(0.05)
    print(process.pid, flush=True)
    process.wait()"""
    settings = {"STARTED": str(tmp_path / "started"), "PYTHONPATH": str(Path(__file__).parents[2])}
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, env=os.environ | settings) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    _, alive = psutil.wait_procs([child], timeout=5)
    assert all(one.status() == psutil.STATUS_ZOMBIE for one in alive)


@pytest.mark.parametrize(("only", "needed"), [("01", False), ("17", True)])
def test_the_grader_prepares_part_four_only_for_its_notebooks(only, needed, monkeypatch):
    calls = []
    monkeypatch.setattr(warm_up, "call_later_kernels", lambda: calls.append("called"))
    [notebook] = (Path(__file__).parents[2] / "solutions").glob(f"{only}_*.ipynb")
    assert main(["grade", "--strict", str(notebook)]) == 0
    assert bool(calls) == needed
