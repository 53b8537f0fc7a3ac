"""What the development tools share: where things are, and how notebooks run."""

import ast
import os
import re
import sys
from configparser import ConfigParser
from pathlib import Path

from fastcore.nbio import NbCell
from nbdev.config import set_version
from nbdev.doclinks import nbdev_export

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = ROOT / "bayes_topo_cl"
NOTEBOOKS = ROOT / "nbs"
SITE = ROOT / "_docs"

WARNINGS = [
    *(f"error::{kind}Warning" for kind in ("User", "Runtime", "Future", "Deprecation")),
    # Deprecated calls inside PyG (the first two) and torch, which we cannot change.
    "ignore:`torch.jit.script`",
    "ignore:Failing to pass a value to the 'type_params'",
    "ignore:__array_",
]
# Notebooks run on one thread, two at a time, and a warning fails them.
NOTEBOOK_ENV = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "PYTHONPATH": str(ROOT),
    "PYTHONWARNINGS": ",".join(WARNINGS),
    "MATPLOTLIBRC": str(ROOT / "nbs" / "matplotlibrc"),
    "OMP_NUM_THREADS": "1",
}


def notebooks() -> list[Path]:
    found = sorted(NOTEBOOKS.rglob("*.ipynb"))
    return [path for path in found if path.parent.name != ".ipynb_checkpoints"]


def is_widget(source: str) -> bool:
    return bool(re.search(r"^(_ = )?interact\(", source, re.MULTILINE))


def defined_names(cell: NbCell) -> list[str]:
    """The functions and classes of a code cell."""
    tree = ast.parse(cell.source).body
    return [n.name for n in tree if isinstance(n, ast.FunctionDef | ast.ClassDef)]


def export() -> None:
    """Export from scratch, so that a renamed notebook leaves no module behind."""
    for module in PACKAGE.rglob("*.py"):
        if module != PACKAGE / "__init__.py":
            module.unlink()
    nbdev_export.__wrapped__()
    settings = ConfigParser()
    settings.read(ROOT / "settings.ini", encoding="utf-8")
    set_version(PACKAGE, settings["DEFAULT"]["version"])


if __name__ == "__main__":
    export()
