"""Run every check and every notebook, and end with `N passed, N failed`."""

import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from common import NOTEBOOK_ENV, PACKAGE, ROOT, export

# Hypothesis draws on the constants of whichever of our modules a worker has imported so
# far, even when it is derandomised. Without them, every run tries the same examples.
SAME_EXAMPLES = """
import hypothesis.internal.conjecture.providers as _providers
assert _providers._get_local_constants
_providers._get_local_constants = _providers.Constants
"""


def succeeds(*command: str) -> bool:
    print("$", *command, flush=True)
    return subprocess.run(command, cwd=ROOT, env=NOTEBOOK_ENV).returncode == 0


def package_matches_notebooks() -> bool:
    def modules() -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in PACKAGE.rglob("*.py")}

    before = modules()
    export()
    stale = sorted({path for path, _ in before.items() ^ modules().items()})
    for path in stale:
        print(f"{path.relative_to(ROOT)} was out of step; it has been exported again")
    return not stale


def notebook_results() -> list[bool]:
    """One result a notebook. nbdev_test counts nothing, so read its timing list."""
    command = ["nbdev_test", "--n-workers", "2", "--timing"]
    print("$", *command, flush=True)
    with TemporaryDirectory() as folder:
        startup = Path(folder, "profile_default", "startup")
        startup.mkdir(parents=True)
        (startup / "same_examples.py").write_text(SAME_EXAMPLES, encoding="utf-8")
        env = NOTEBOOK_ENV | {"IPYTHONDIR": folder}
        run = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)
    print(run.stdout, run.stderr, sep="", flush=True)
    total = len(list((ROOT / "nbs").rglob("[!_.]*.ipynb")))
    if run.returncode == 0:
        passed = len(re.findall(r"\.ipynb: \d+ secs", run.stdout))
        return [True] * passed if passed else [False]
    failed = len(re.findall(r"^\t\S+\.ipynb$", run.stderr, re.MULTILINE)) or total
    return [True] * (total - failed) + [False] * failed


if __name__ == "__main__":
    results = [
        succeeds("ruff", "check"),
        succeeds("ruff", "format", "--check"),
        package_matches_notebooks(),
        succeeds("mypy"),
        succeeds("python", "tools/check_links.py"),
        *notebook_results(),
    ]
    print(f"{sum(results)} passed, {results.count(False)} failed")
    sys.exit(not all(results))
