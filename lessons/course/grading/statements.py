"""Read a notebook as a list of plain Python statements, each with the names that it reads and writes."""

import ast
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from IPython.core.inputtransformer2 import TransformerManager

LARGEST_NOTEBOOK = 200 * 2**20  # bytes
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
EVERYTHING = "*"  # written by a statement that may define any name


@dataclass(frozen=True)
class Statement:
    cell: str  # the source of its whole cell, so that an error can quote the learner's own line
    index: int  # among that cell's statements
    node: ast.stmt
    reads: frozenset[str]
    calls: frozenset[str]
    binds: frozenset[str]
    touches: frozenset[str]  # objects that it may change in place
    writes_when_called: frozenset[str]  # globals that the functions it defines may bind or change


@dataclass(frozen=True)
class Script:
    statements: list[Statement]
    broken: list[tuple[str, str]]  # each cell that is not Python, with the reason


def code_cells(path: Path) -> list[str]:
    """Only the cells' text is read. Outputs, tags and ids do not matter, so neither does the editor that saved it."""
    if path.stat().st_size > LARGEST_NOTEBOOK:
        raise ValueError(f"it is larger than {LARGEST_NOTEBOOK >> 20} MB; clear its outputs")
    try:
        cells = json.loads(path.read_bytes())["cells"]
        return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is not a notebook, or is damaged: {error}") from None
    except (KeyError, TypeError):
        raise ValueError("it is JSON, but has no list of notebook cells") from None


def as_python(cell: str) -> str:
    """A cell with IPython's syntax made plain. Magics that define things do so; the worker ignores the rest."""
    if written := re.match(r"\s*%%(?:write)?file +(\S+) *\n", cell):
        return f"__import__('pathlib').Path({Path(written[1]).name!r}).write_text({cell[written.end() :]!r}, 'utf-8')"
    cell = re.sub(r"\A(\s*)%%(time|capture|prun)\b.*", r"\1", cell)
    cell = re.sub(r"(?m)^([ \t]*(?:[\w, ]+= *)?)%time +", r"\1", cell)
    cell = re.sub(r"(?m)^%run +(?:-i +)?(?:\./)?(\w+)(?:\.py)? *$", r"from \1 import *", cell)
    blank_lines = cell[: len(cell) - len(cell.lstrip())].count("\n")  # IPython drops them, and we keep line numbers
    return "\n" * blank_lines + TransformerManager().transform_cell(cell)


def walk_top_level(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes that run when a statement does: all but the insides of functions."""
    yield node
    if not isinstance(node, FUNCTIONS):
        for child in ast.iter_child_nodes(node):
            yield from walk_top_level(child)


def root_name(node: ast.AST) -> str:
    """The `a` of `a.b[c].d`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def bound_by(node: ast.AST) -> list[str]:
    match node:
        case ast.Name(ctx=ast.Store()):
            return [node.id]
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return [node.name]
        case ast.alias():
            return [node.asname or node.name.partition(".")[0]]
        case ast.arg():
            return [node.arg]
    return []


def touched_by(node: ast.AST) -> list[str]:
    match node:
        case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
            return [root_name(node)]
        case ast.Expr(value=ast.Call() as call):  # a call whose result is dropped is made for its effect
            receiver = [call.func] if isinstance(call.func, ast.Attribute) else []
            return [root_name(part) for part in [*receiver, *call.args]]
    return []


def free_names(node: ast.AST) -> set[str]:
    """The names that a node reads from the notebook's namespace, leaving out a function's own variables."""
    if isinstance(node, ast.Name):
        return {node.id}
    children = list(ast.iter_child_nodes(node))
    names = set().union(*map(free_names, children))
    if isinstance(node, FUNCTIONS):
        body = node.body if isinstance(node.body, list) else [node.body]
        inside = [inner for part in [node.args, *body] for inner in walk_top_level(part)]
        declared = {name for inner in inside if isinstance(inner, ast.Global) for name in inner.names}
        own = {name for inner in inside for name in bound_by(inner)} - declared
        names = (names - own).union(*(free_names(child) for child in children if child not in body))
    return names


def describe(cell: str, index: int, node: ast.stmt) -> Statement:
    now, anywhere, reads = list(walk_top_level(node)), list(ast.walk(node)), free_names(node)
    binds = {node.name} if isinstance(node, DEFINITIONS) else {name for inner in now for name in bound_by(inner)}
    if any(isinstance(inner, ast.Name) and inner.id in ("exec", "globals", "__import__") for inner in now):
        binds.add(EVERYTHING)
    later = {name for inner in anywhere for name in touched_by(inner)} & reads
    later |= {name for inner in anywhere if isinstance(inner, ast.Global) for name in inner.names}
    touches = frozenset(name for inner in now for name in touched_by(inner))
    calls = frozenset(root_name(inner.func) for inner in now if isinstance(inner, ast.Call))
    when_called = frozenset(later if isinstance(node, DEFINITIONS) else ())
    return Statement(cell, index, node, frozenset(reads), calls, frozenset(binds), touches, when_called)


def read_script(path: Path) -> Script:
    script = Script([], [])
    for cell in code_cells(path):
        try:
            source = as_python(cell)
            compile(source, "cell", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
            script.statements.extend([describe(source, *found) for found in enumerate(ast.parse(source).body)])
        except SyntaxError as error:
            script.broken.append((cell, f"{type(error).__name__} at line {error.lineno}: {error.msg}"))
        except (ValueError, RecursionError, MemoryError) as error:
            script.broken.append((cell, f"{type(error).__name__}: {error}"))
    return script
