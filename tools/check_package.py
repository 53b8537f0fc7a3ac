"""Install the wheel in dist/, then the git URL, as a user would, and run the demo."""

import argparse
import os
import re
import subprocess
import sys
from configparser import ConfigParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

# Nothing is taken from common.py, so that a release needs no development tools.
ROOT = Path(__file__).resolve().parents[1]
USER_ENV = {
    name: value
    for name, value in os.environ.items()
    if name not in ("PYTHONPATH", "BTCL_DATA")
} | {"OMP_NUM_THREADS": "1"}
INSTALL = "install", "--quiet", "--no-compile", "--only-binary=:all:"
INSPECTION = """
import importlib.metadata, importlib.util, pathlib, re, sys
import bayes_topo_cl as btcl

folder = pathlib.Path(btcl.__file__).parent
assert folder.is_relative_to(sys.prefix), f"imported from {folder}"
assert (folder / "py.typed").exists(), "py.typed is not shipped"
assert not importlib.util.find_spec("nbdev"), "a development tool was installed"
description = importlib.metadata.metadata("bayes_topo_cl")["Description"]
assert not re.search("][(](?!https://|#)", description), "a link would be dead on PyPI"
for name in dir(btcl):
    getattr(btcl, name)
"""


def check(source: str, folder: Path, ignore_bounds: bool) -> None:
    def run(program: str, *arguments: str, **options: Any) -> Any:
        command = [folder / "env" / "bin" / program, *arguments]
        return subprocess.run(
            command, cwd=folder, env=USER_ENV, **{"check": True} | options
        )

    print(f"Installing {source}", flush=True)
    run("pip", *INSTALL, source)
    run("pip", "check")
    if ignore_bounds:
        run(
            "pip", *INSTALL, "--upgrade", "--upgrade-strategy=eager", *lowest_versions()
        )
    run("python", "-c", INSPECTION)
    with TemporaryDirectory() as output:
        arguments = "demo", "--out", f"{output}/demo"
        demo = run("btcl", *arguments, stderr=subprocess.PIPE, check=False)
        if demo.returncode or demo.stderr:
            raise SystemExit(f"btcl demo complained:\n{demo.stderr.decode()}")
        for name in "report.html", "embeddings.csv":
            if not Path(output, "demo", name).stat().st_size:
                raise SystemExit(f"btcl demo left {name} empty")
    # The next source finds no trace of this one, but need not unpack torch again.
    run("pip", "uninstall", "--quiet", "--yes", "bayes_topo_cl")


def lowest_versions() -> dict[str, str]:
    settings = ConfigParser()
    settings.read(ROOT / "settings.ini", encoding="utf-8")
    return dict(re.findall(r"(\S+)>=([\d.]+)", settings["DEFAULT"]["requirements"]))


def check_lowest_are_tested() -> None:
    locked = (ROOT / "constraints.txt").read_text(encoding="utf-8").lower().split()
    for name, version in lowest_versions().items():
        if not {f"{name}=={version}", f"{name}=={version}.0"} & set(locked):
            raise SystemExit(f"constraints.txt must test the lowest {name}, {version}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default=sys.executable, help="to install on")
    parser.add_argument(
        "--ignore-bounds",
        action="store_true",
        help="take the newest of every requirement, even past an upper bound",
    )
    options = parser.parse_args()
    check_lowest_are_tested()
    [wheel] = (ROOT / "dist").glob("*.whl")
    with TemporaryDirectory() as name:
        folder = Path(name).resolve()
        subprocess.run([options.python, "-m", "venv", "env"], cwd=folder, check=True)
        for source in str(wheel), f"git+{ROOT.as_uri()}":
            check(source, folder, options.ignore_bounds)
    print("Package: the wheel and the git URL install, and the demo runs from each")


if __name__ == "__main__":
    main()
