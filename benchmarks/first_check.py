"""Time a first start: from `git clone`, with nothing installed or compiled, to a passed check in JupyterLab.

uv run python -m benchmarks.first_check
"""

import os
import secrets
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.browser.lab import IDLE, browser_page, free_port, stop_tree, wait_for_port

TARGET = 30  # seconds
# Answers the first exercise, runs every cell down to its check, and resolves with what the check shows.
ANSWER_AND_RUN = """async () => {
    const notebook = jupyterapp.shell.currentWidget.content;
    const cells = [...notebook.model.cells];
    const check = cells.findIndex(cell => cell.sharedModel.source.startsWith('check("keep_confident"'));
    const blank = cells[check - 1].sharedModel;
    blank.source += "\\n    return [row for row in detections if row[4] > cutoff]";
    notebook.activeCellIndex = check + 1;
    await jupyterapp.commands.execute("notebook:run-all-above");
    return cells[check].outputs.toJSON().map(output => output.data?.["text/plain"] ?? output.text).join("");
}"""


def private_settings(scratch: Path, token: str) -> dict[str, str]:
    """Empty caches of packages and machine code, and a Jupyter that shares nothing with the user's."""
    (scratch / "jupyter_server_config.json").write_text('{"LabApp": {"expose_app_in_browser": true}}')
    caches = ("UV_CACHE_DIR", "NUMBA_CACHE_DIR")
    folders = (*caches, "JUPYTER_RUNTIME_DIR", "JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR")
    return {name: str(scratch / name) for name in folders} | {
        "JUPYTER_CONFIG_DIR": str(scratch),
        "JUPYTER_TOKEN": token,
    }


def main() -> None:
    port = free_port()
    token = secrets.token_hex()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, browser_page() as page:
        clone = Path(scratch, "clone")
        command = ["uv", "run", "--quiet", "lessons", "start", "--no-browser", f"--port={port}"]
        settings = private_settings(Path(scratch), token)
        began = time.perf_counter()
        subprocess.run(["git", "clone", "--quiet", Path(__file__).parents[1], clone], check=True)
        server = subprocess.Popen(command, cwd=clone, env=os.environ | settings, stdout=subprocess.DEVNULL)
        try:
            wait_for_port(port)
            print(f"Installed, and JupyterLab listens: {time.perf_counter() - began:.1f} s", flush=True)
            page.goto(f"http://127.0.0.1:{port}/lab/tree/00_start_here.ipynb?token={token}")
            page.wait_for_function(IDLE, timeout=60_000)
            print(f"Notebook 00 is ready to run: {time.perf_counter() - began:.1f} s", flush=True)
            verdict = page.evaluate(ANSWER_AND_RUN)
            if "Passed" not in verdict:
                sys.exit(f"The check did not pass: {verdict}")
            print(f"First passed check: {time.perf_counter() - began:.1f} s (target {TARGET} s)")
        finally:
            stop_tree(server)


if __name__ == "__main__":
    main()
