"""Install the wheel in dist/, then the git URL, as a user would, and run the demo."""

import argparse
import os
import re
import subprocess
import venv
from pathlib import Path
from tempfile import TemporaryDirectory

# Nothing is taken from common.py, so that a release needs no development tools.
ROOT = Path(__file__).resolve().parents[1]
USER_ENV = {
    name: value
    for name, value in os.environ.items()
    if name not in ("PYTHONPATH", "BTCL_DATA")
} | {"OMP_NUM_THREADS": "1"}
INSPECTION = """
import importlib.util, pathlib, sys
import bayes_topo_cl as btcl

folder = pathlib.Path(btcl.__file__).parent
assert folder.is_relative_to(sys.prefix), f"imported from {folder}"
assert (folder / "py.typed").exists(), "py.typed is not shipped"
assert not importlib.util.find_spec("nbdev"), "a development tool was installed"
for name in dir(btcl):
    getattr(btcl, name)
"""


def check(source: str, folder: Path, pins: list[str]) -> None:
    def run(program: str, *arguments: str) -> None:
        command = [folder / "env" / "bin" / program, *arguments]
        subprocess.run(command, cwd=folder, env=USER_ENV, check=True)

    print(f"Installing {source}", flush=True)
    run("pip", "install", "--quiet", "--no-compile", source, *pins)
    run("pip", "check")
    run("python", "-c", INSPECTION)
    with TemporaryDirectory() as output:
        run("btcl", "demo", "--out", f"{output}/demo")
        for name in "report.html", "embeddings.csv":
            if not Path(output, "demo", name).stat().st_size:
                raise SystemExit(f"btcl demo left {name} empty")
    # The next source finds no trace of this one, but need not unpack torch again.
    run("pip", "uninstall", "--quiet", "--yes", "bayes_topo_cl")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--newest-torch",
        action="store_true",
        help="by default torch alone stays at its locked version, to spare a download",
    )
    locked = re.findall(r"^torch==.+", (ROOT / "constraints.txt").read_text(), re.M)
    pins = [] if parser.parse_args().newest_torch else locked
    [wheel] = (ROOT / "dist").glob("*.whl")
    with TemporaryDirectory() as name:
        folder = Path(name).resolve()
        venv.create(folder / "env", with_pip=True)
        for source in str(wheel), f"git+{ROOT.as_uri()}":
            check(source, folder, pins)
    print("Package: the wheel and the git URL install, and the demo runs from each")


if __name__ == "__main__":
    main()
