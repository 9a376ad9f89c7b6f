"""What every bug hunt, project and chosen question promises."""

import re

import numpy as np
import pytest

from lessons import check
from lessons.exercises.catalog import by_name, by_notebook
from lessons.exercises.hunts import BugHunt
from lessons.exercises.projects import Project
from lessons.exercises.values import plain
from lessons.outline import chapters, parts


def each(kind):
    found = [one for one in by_name().values() if isinstance(one, kind)]
    return pytest.mark.parametrize("exercise", found, ids=lambda one: one.name)


each_chapter = pytest.mark.parametrize("chapter", chapters(), ids=lambda one: f"nb{one.number}")


def count_in(chapter, kind):
    return sum(isinstance(one, kind) for one in by_notebook()[chapter.name])


@each_chapter
def test_each_notebook_after_the_first_has_a_hunt_and_each_part_ends_in_a_project(chapter):
    assert count_in(chapter, BugHunt) == (chapter is not chapters()[0])
    assert count_in(chapter, Project) == (chapter is parts()[chapter.part][-1])
    assert chapter.minutes <= 60


@each(BugHunt)
def test_the_obvious_example_hides_the_bug(exercise):
    result = check(exercise.name, lambda: exercise.obvious)
    assert result.mistake == "the bug does not show", result.message


@each(BugHunt)
def test_a_find_is_drawn_and_explained(exercise):
    appraisal = exercise.appraise([plain(exercise.solution())])
    assert appraisal.passed and appraisal.scenes and exercise.explanation in appraisal.lines


@each(BugHunt)
@pytest.mark.parametrize(
    "junk",
    ["text", 10**400, float("nan"), [], [[]], [[[[[1]]]]], [1], [[1], [1, 2]], {"a": 1}],
    ids=lambda junk: str(junk)[:12],
)
def test_nonsense_is_no_find(exercise, junk):
    assert check(exercise.name, lambda: junk).status == "failed"
    for name, example in exercise.obvious.items():
        if junk != [] and not isinstance(example, str) and np.shape(example)[1:] != ():
            result = check(exercise.name, lambda name=name: exercise.obvious | {name: junk})
            assert result.status == "failed", result.message


def test_a_difference_that_shortening_would_hide_is_pointed_out():
    hunt, box = by_name()["break_stamped_field"], [-1, 3, 4, 6]
    row, column = np.argwhere(~np.isclose(hunt.faulty(box), hunt.right(box)))[0]
    assert f"[{row}][{column}]" in check(hunt.name, lambda: box).message


@each(Project)
def test_a_plain_call_falls_short_and_our_best_does_not(exercise):
    assert exercise.landmarks
    for answer in exercise.landmarks.values():
        assert exercise.score_of(answer) < exercise.pass_mark
    assert exercise.our_best > exercise.pass_mark


@each(Project)
@pytest.mark.parametrize(
    "junk", ["text", 7, [], [[float("nan")] * 6], [[1], [1, 2]], [[0, 0, 1e300, 1e300, 1]]], ids=str
)
def test_nonsense_scores_no_pass(exercise, junk):
    assert check(exercise.name, lambda *_: junk).status == "failed"


def prose_cells(chapter):
    return [cell for cell in chapter.text.read_text("utf-8").split("# %%") if cell.startswith(" [markdown]")]


def runs_of_choices(text):
    return [run.count("# ? ") for run in re.findall(r"(?m)(?:^# \? .*\n(?:#   .*\n)*)+", text)]


@each_chapter
def test_predictions_are_chosen(chapter):
    predictions = [part for cell in prose_cells(chapter) for part in cell.split("**Predict first")[1:]]
    assert predictions
    for prediction in predictions:
        assert runs_of_choices(prediction)[:1] in ([2], [3], [4]), prediction


@each_chapter
def test_it_ends_with_questions_from_memory(chapter):
    [questions] = re.findall(r"(?s)## From memory\n(.*?)## Recap", chapter.text.read_text("utf-8"))
    assert len(runs_of_choices(questions)) in (2, 3) and set(runs_of_choices(questions)) <= {2, 3, 4}
    linked = re.findall(r"\((\d\d)_\w+\.ipynb\)", questions)
    assert chapter is chapters()[0] or any(number < chapter.number for number in linked)
