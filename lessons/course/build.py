"""Make `notebooks/` and `solutions/` from their one source, `solutions/src/`.

A source is a jupytext file. A cell tagged `exercise` imports a solution from the bank. It becomes two cells: the blank
or the solution, and its check.
"""

import collections
import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import jupytext
import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from lessons.course.warm_up import warm_up
from lessons.exercises.catalog import find_exercise
from lessons.exercises.source import blank_source, solution_source

METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
WIDGET = "application/vnd.jupyter.widget-view+json"


def expand(source: Path, solved: bool) -> NotebookNode:
    """The notebook that a source stands for, not yet run."""
    cells = []
    for cell in jupytext.read(source, fmt="py:percent").cells:
        tags = cell.metadata.get("tags", [])
        if "exercise" in tags:
            exercise = find_exercise(cell.source.split()[-1])
            answer = solution_source(exercise) if solved else blank_source(exercise)
            cells.append(new_code_cell(answer, metadata={"tags": tags}))
            cells.append(new_code_cell(f'check("{exercise.name}", {exercise.name})'))
        else:
            tags += ["nbval-ignore-output"] * ("warm_up()" in cell.source and cell.cell_type == "code")
            cell.metadata = {"tags": tags} if tags else {}
            cells.append(cell)
    seen: collections.Counter[str] = collections.Counter()
    for cell in cells:  # a cell keeps its id for as long as it keeps its first line
        opening = cell.source.partition("\n")[0]
        seen[opening] += 1
        cell.id = hashlib.sha256(f"{seen[opening]} {opening}".encode()).hexdigest()[:8]
    return new_notebook(cells=cells, metadata=METADATA)


def is_current(path: Path, wanted: NotebookNode) -> bool:
    def outline(notebook: NotebookNode) -> list[Any]:
        return [(cell.id, cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]

    return path.exists() and outline(nbformat.read(path, 4)) == outline(wanted)


def execute(notebook: NotebookNode, folder: Path) -> None:
    """Run a notebook in `folder` with this Python, and keep only what a reader of the stored file can use."""
    warm_up()
    client = NotebookClient(notebook, timeout=300, record_timing=False, store_widget_state=False, coalesce_streams=True)
    client.execute(cwd=str(folder))
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        for data in (output.get("data", {}) for output in cell.get("outputs", [])):
            if data.get("text/html", "").startswith("<img"):
                del data["text/html"]  # a second copy of the image beside it
            if WIDGET in data:
                data[WIDGET]["model_id"] = cell.id  # in place of a random one


def outdated(root: Path, only: Sequence[str] = (), force: bool = False) -> Iterator[tuple[Path, NotebookNode]]:
    """Each generated file that differs from its source, with what it should hold."""
    for source in sorted((root / "solutions" / "src").glob("*.py")):
        if source.name.startswith(tuple(only) or ""):
            for folder in ("notebooks", "solutions"):
                path, wanted = root / folder / f"{source.stem}.ipynb", expand(source, solved=folder == "solutions")
                if force or not is_current(path, wanted):
                    yield path, wanted


def build(root: Path, only: Sequence[str] = (), force: bool = False) -> None:
    if not (root / "solutions" / "src").is_dir():
        raise ValueError(f"{root} has no solutions/src. Run this at the top of a checkout of the course")
    for path, notebook in outdated(root, only, force):
        if path.parent.name == "solutions":
            execute(notebook, path.parent)
        path.parent.mkdir(exist_ok=True)
        path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
        print(f"Built {path.relative_to(root).as_posix()}")
