"""Edit a notebook as text: `open` it, change the copy under .edit/, then `save`.

`save` formats, exports, runs and cleans the notebook, prints what its cells
printed, and leaves its figures beside the copy.
"""

import argparse
import base64
import subprocess
from pathlib import Path

import jupytext
from common import NOTEBOOK_ENV, ROOT, export
from fastcore.nbio import read_nb, write_nb


def run(*command: object, cwd: Path = ROOT) -> None:
    if subprocess.run(list(map(str, command)), cwd=cwd, env=NOTEBOOK_ENV).returncode:
        raise SystemExit(f"{command[0]} failed")


def show_outputs(notebook: Path, text: Path) -> None:
    outputs = [o for cell in read_nb(notebook).cells for o in cell.get("outputs", [])]
    for number, output in enumerate(outputs):
        data = output.get("data", {})
        if "image/png" in data:
            figure = text.with_name(f"{text.stem}-{number}.png")
            figure.write_bytes(base64.b64decode("".join(data["image/png"])))
            print(figure)
        else:
            print("".join(output.get("text") or data.get("text/plain", "")).rstrip())


def clear_hidden_outputs(notebook: Path) -> None:
    content = read_nb(notebook)
    for cell in content.cells:
        if cell.source.startswith("#| hide"):
            cell["outputs"] = []
    write_nb(content, notebook)


def save(notebook: Path, text: Path, execute: bool) -> None:
    notebook.parent.mkdir(parents=True, exist_ok=True)
    update = ["--update", "--to", "ipynb", "--set-kernel", "python3"]
    run("jupytext", "--quiet", *update, "-o", notebook, text)
    run("ruff", "check", "--quiet", "--select", "I", "--fix", notebook)
    run("ruff", "format", "--quiet", notebook)
    export()
    if execute:
        # exec_nb would keep the old output of a cell that now prints nothing.
        run("nbdev-clean", "--clear_all", "--fname", notebook)
        name = notebook.name
        run("exec_nb", name, "--dest", name, "--exc_stop", cwd=notebook.parent)
        clear_hidden_outputs(notebook)
        show_outputs(notebook, text)
    run("nbdev-clean", "--fname", notebook)
    run("ruff", "check", "--quiet", "--output-format", "concise", notebook)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["open", "save"])
    parser.add_argument("names", nargs="+", help="such as 08_infonce or toolkit/plots")
    parser.add_argument("--no-run", action="store_true", help="export only")
    arguments = parser.parse_args()
    for name in arguments.names:
        notebook, text = ROOT / "nbs" / f"{name}.ipynb", ROOT / ".edit" / f"{name}.py"
        if arguments.action == "open":
            text.parent.mkdir(parents=True, exist_ok=True)
            jupytext.write(jupytext.read(notebook), text, fmt="py:percent")
        else:
            save(notebook, text, execute=not arguments.no_run)


if __name__ == "__main__":
    main()
