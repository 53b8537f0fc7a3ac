"""Run chapters in a live Jupyter, move each slider in a browser, and watch it redraw."""

import argparse
import json
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from browser import PATIENCE_MS, offline_page
from common import NOTEBOOK_ENV, NOTEBOOKS, is_widget, notebooks
from fastcore.nbio import read_nb, write_nb
from playwright.sync_api import Error, Locator, Page

# Filter coefficients, Hodge parts, temperature, hyperprior, certainty, dropout budget.
CORE = ("01", "04", "08", "09", "12", "14")
SETTINGS = {"notebook-extension/tracker": {"windowingMode": "none"}}


def lacks_still(path: Path) -> bool:
    """Whether a widget has no picture above it to stand in for it on the site."""
    last_outputs = []
    for cell in read_nb(path).cells:
        if is_widget(cell.source):
            if "image/png" not in str(last_outputs):
                return True
        elif cell.get("outputs"):
            last_outputs = cell.outputs
    return False


def copy_up_to_widgets(path: Path, copy: Path) -> int:
    """Copy a notebook as far as its last widget, without outputs; count the widgets."""
    notebook = read_nb(path)
    widgets = [i for i, cell in enumerate(notebook.cells) if is_widget(cell.source)]
    if not widgets:
        raise SystemExit(f"{path.name} has no widget")
    notebook.cells = notebook.cells[: widgets[-1] + 1]
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell["outputs"] = []
    write_nb(notebook, copy)
    return len(widgets)


@contextmanager
def jupyter(folder: Path) -> Iterator[dict]:
    """A server on a free port of this machine, with none of the user's settings."""
    for name, values in SETTINGS.items():
        file = folder / f"lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(values))
    places = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")
    env = NOTEBOOK_ENV | dict.fromkeys(places, str(folder))
    env |= {"JUPYTER_TOKEN": secrets.token_hex(), "PYTHONWARNINGS": "ignore"}
    command = [sys.executable, "-m", "notebook", "--no-browser", "--allow-root"]
    command += [
        "--ip=127.0.0.1",
        "--port=0",
        "--expose-app-in-browser",
        "--LabApp.extension_manager=readonly",
    ]
    log = folder / "log.txt"
    with (
        log.open("w") as stream,
        subprocess.Popen(command, cwd=folder, env=env, stderr=stream) as server,
    ):
        try:
            deadline = time.monotonic() + PATIENCE_MS / 1000
            while not any(folder.glob("jpserver-*-open.html")):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise SystemExit(f"Jupyter did not start:\n{log.read_text()}")
                time.sleep(0.2)
            yield json.loads(next(folder.glob("jpserver-*.json")).read_text())
        finally:
            server.terminate()


def run_all_cells(page: Page, server: dict, name: str) -> None:
    page.goto(f"{server['url']}notebooks/{name}?token={server['token']}")
    page.wait_for_function(
        """() => window.jupyterapp?.shell.currentWidget?.sessionContext
                 ?.kernelDisplayStatus === "idle" """
    )
    page.evaluate("() => jupyterapp.commands.execute('notebook:run-all-cells')")
    if errors := page.locator(".jp-RenderedText[data-mime-type$=stderr]").all():
        raise SystemExit(f"{name}: {errors[0].inner_text()}")


def move_sliders(page: Page, widget: Locator) -> int:
    """Click the far side of each slider, and wait for a picture unlike the last."""
    picture, sliders = widget.locator("img").last, widget.locator(".noUi-base").all()
    for slider in sliders:
        before, track = picture.get_attribute("src"), slider.bounding_box()
        share = (
            slider.locator(".noUi-handle").bounding_box()["x"] - track["x"]
        ) / track["width"]
        x = (0.8 if share < 0.5 else 0.2) * track["width"]
        slider.click(position={"x": x, "y": track["height"] / 2})
        page.wait_for_function(
            "([widget, before]) => (widget.querySelector('img')?.src ?? before) !== before",
            arg=[widget.element_handle(), before],
        )
    return len(sliders)


def drive(page: Page, server: dict, path: Path) -> int:
    # A new name gets a new kernel.
    copy = Path(server["root_dir"], f"{secrets.token_hex(4)}.ipynb")
    count = copy_up_to_widgets(path, copy)
    run_all_cells(page, server, copy.name)
    widgets = page.locator(".widget-interact")
    widgets.nth(count - 1).wait_for()
    return sum(move_sliders(page, widget) for widget in widgets.all())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chapters", nargs="*", default=CORE, help="such as 05 or 14")
    paths = [next(NOTEBOOKS.glob(f"{n}_*.ipynb")) for n in parser.parse_args().chapters]
    if bare := [path.name for path in notebooks() if lacks_still(path)]:
        raise SystemExit(f"A widget has no picture above it: {bare}")
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        jupyter(Path(folder)) as server,
        offline_page() as page,
    ):
        page.on("dialog", lambda dialog: dialog.accept())
        for path in paths:
            try:
                moved = drive(page, server, path)
            except Error as error:
                # Jupyter can lose a widget that is made while its front end still loads.
                print(f"{path.name}: trying once more after {error.message[:200]}")
                moved = drive(page, server, path)
            if not moved:
                raise SystemExit(f"{path.name} has no slider")
            print(f"{path.name}: each slider redraws its picture ({moved})", flush=True)


if __name__ == "__main__":
    main()
