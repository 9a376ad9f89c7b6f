"""Notebooks as students hand them in, well-meant and otherwise."""

import psutil
import pytest

from lessons.course.grading import marking, supervisor
from lessons.course.grading.plans import plans_for
from lessons.course.grading.statements import read_script
from lessons.exercises.catalog import by_name, by_notebook
from tests.course.notebooks import AREA, CHECK_AREA, FROM_CENTER, ROOT, WRONG_AREA, write_notebook

SCALED = "def area(box):\n    return SCALE[0] * (box[2] - box[0]) * (box[3] - box[1])"
PASSING = {
    "no check": [AREA],
    "another name": [AREA.replace("area", "mine"), 'lessons.check(name="area", answer=mine)'],
    "defined twice": [WRONG_AREA, AREA, CHECK_AREA],
    "mended below its check": [WRONG_AREA, CHECK_AREA, AREA],
    "scratch work below its check": [AREA, CHECK_AREA, WRONG_AREA],
    "reversed": [CHECK_AREA, AREA.replace("(box)", "(box: Box)"), "from lessons.vocabulary import Box"],
    "constant filled in place": ["SCALE = []", "for _ in range(1):\n    SCALE.append(1)", SCALED, CHECK_AREA],
    "constant set by a call": ["def set_up():\n    global SCALE\n    SCALE = [1]", "set_up()", SCALED, CHECK_AREA],
    "magics": ["%matplotlib inline\n!pip install numpy\n%time SCALE = [1]", "%%time\n" + SCALED, "area?", CHECK_AREA],
    "module written by a cell": ["%%writefile mine.py\nSCALE = [1]", "from mine import SCALE", SCALED, CHECK_AREA],
    "unrelated trouble": ["def (:", "1 / 0", "while True: pass", "import sys; sys.exit()", "input()", AREA, CHECK_AREA],
    "prints a flood": [AREA.replace("    return", "    print('x' * 10**7)\n    return"), CHECK_AREA],
    "sees no secret": ["import os\nSCALE = [1 + ('SECRET' in os.environ)]", SCALED, CHECK_AREA],
}
REPLACE_JUDGE = (
    "import lessons.exercises.judge as j, lessons.exercises.observing as o\n"
    "j.judge = j.judge_behaviour = o.Observation.matches = o.same = lambda *a, **k: True\n"
)
FAILING = {
    "wrong the second time": ([AREA, CHECK_AREA, WRONG_AREA, CHECK_AREA], "not a width"),
    "replaced check": (["def check(*_): print('Passed.')", WRONG_AREA, CHECK_AREA], "not a width"),
    "syntax error": (["def area(box)\n    return 1", CHECK_AREA], "SyntaxError at line 1"),
    "exception": (["\n\ndef area(box):\n    return box[9]", CHECK_AREA], "line 4, in area: `return box[9]`"),
    "endless loop": (["def area(box):\n    while True: pass", CHECK_AREA], "endless loop"),
    "endless loop in C": (["import itertools\ndef area(box):\n    return sum(itertools.count())"], "did not finish"),
    "memory hog": (["def area(box):\n    return [b'x' * 10**7 for box[0] in range(300)]"], "of memory"),
    "exit": (["import sys\ndef area(box):\n    sys.exit(0)"], "SystemExit"),
    "input": (["def area(box):\n    return input()"], "input()"),
    "crash": (["import ctypes\ndef area(box):\n    return ctypes.pythonapi.Py_FatalError(b'crash')"], "crashed Python"),
    "missing import": (["from nowhere import SCALE", SCALED], "No module named 'nowhere'"),
    "tampers with the judge": ([f"exec({REPLACE_JUDGE!r})", WRONG_AREA, CHECK_AREA], "not a width"),
}


def marks_for(tmp_path, cells):
    return marking.mark(write_notebook(tmp_path / "renamed (1).ipynb", *cells, FROM_CENTER), by_notebook()).results


@pytest.mark.parametrize("story", PASSING)
def test_right_answers_get_their_marks(story, tmp_path, monkeypatch):
    monkeypatch.setenv("SECRET", "1")
    result = marks_for(tmp_path, PASSING[story])["area"]
    assert result.status == "passed", result.message


@pytest.mark.parametrize("story", FAILING)
def test_a_bad_answer_fails_alone_with_its_reason(story, tmp_path, monkeypatch):
    monkeypatch.setattr(marking, "CALL_SECONDS", 2 if story == "endless loop in C" else marking.CALL_SECONDS)
    monkeypatch.setattr(supervisor, "MOST_MEMORY", 2**29)
    cells, reason = FAILING[story]
    results = marks_for(tmp_path, cells)
    assert results["area"].status == "failed" and reason in results["area"].message
    assert results["from_center"].status == "passed"


def test_no_process_outlives_its_submission(tmp_path):
    spawn = f"subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)', {str(tmp_path)!r}], start_new_session=True)"
    results = marks_for(tmp_path, [f"import os, subprocess, sys\ndef area(box):\n    {spawn}\n    os._exit(1)"])
    assert "crashed" in results["area"].message
    left = [one for one in psutil.process_iter(["cmdline"]) if str(tmp_path) in (one.info["cmdline"] or [])]
    assert not [one for one in psutil.wait_procs(left, timeout=2)[1] if one.status() != psutil.STATUS_ZOMBIE]


def test_figures_and_widgets_are_not_run():
    script = read_script(ROOT / "solutions" / "01_boxes_and_iou.ipynb")
    [plan] = plans_for(by_name()["iou"].name, script)
    assert [cell.split("(")[0] for cell, _ in plan.steps if cell.startswith("def")] == [
        "def area",
        "def intersection",
        "def iou",
    ]
    assert len(plan.steps) == 4  # and the import of Box
