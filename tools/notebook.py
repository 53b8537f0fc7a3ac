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
from nbdev.clean import nbdev_clean


def run(*command: object) -> None:
    if subprocess.run(list(map(str, command)), cwd=ROOT, env=NOTEBOOK_ENV).returncode:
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


def write(notebook: Path, text: Path) -> None:
    notebook.parent.mkdir(parents=True, exist_ok=True)
    update = ["--update", "--to", "ipynb", "--set-kernel", "python3"]
    run("jupytext", "--quiet", *update, "-o", notebook, text)
    run("ruff", "check", "--quiet", "--select", "I", "--fix", notebook)
    run("ruff", "format", "--quiet", notebook)
    nbdev_clean.__wrapped__(notebook)


def execute(notebook: Path, text: Path) -> None:
    # A run would keep the old output of a cell that now prints nothing.
    nbdev_clean.__wrapped__(notebook, clear_all=True)
    run("nbdev-test", notebook, "--save", "--n-workers", 1)
    clear_hidden_outputs(notebook)
    nbdev_clean.__wrapped__(notebook)
    show_outputs(notebook, text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["open", "save"])
    parser.add_argument("names", nargs="+", help="such as 08_infonce or toolkit/plots")
    parser.add_argument("--no-run", action="store_true", help="export only")
    arguments = parser.parse_args()
    pairs = [
        (ROOT / "nbs" / f"{name}.ipynb", ROOT / ".edit" / f"{name}.py")
        for name in arguments.names
    ]
    if arguments.action == "open":
        for notebook, text in pairs:
            text.parent.mkdir(parents=True, exist_ok=True)
            jupytext.write(jupytext.read(notebook), text, fmt="py:percent")
        return
    for pair in pairs:
        write(*pair)
    export()
    for pair in [] if arguments.no_run else pairs:
        execute(*pair)
    run("ruff", "check", "--quiet", "--output-format", "concise", *dict(pairs))


if __name__ == "__main__":
    main()
