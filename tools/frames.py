"""Draw the frames that the site's sliders show, into nbs/frames/.

With no arguments, only the chapters whose code has changed are run again.
"""

import argparse
import hashlib
import inspect
import json
import shutil
from collections.abc import Callable
from contextlib import chdir, redirect_stdout
from functools import partial
from io import BytesIO, StringIO
from pathlib import Path
from typing import Any
from unittest.mock import patch

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
from common import NOTEBOOKS, is_widget, notebooks
from fastcore.nbio import read_nb
from matplotlib import rc_file
from PIL import Image

FRAMES = NOTEBOOKS / "frames"
STOPS, DPI, COLOURS = 6, 100, 96


def code_up_to_widgets(path: Path) -> list[str]:
    code = [cell.source for cell in read_nb(path).cells if cell.cell_type == "code"]
    last = max((i for i, source in enumerate(code) if is_widget(source)), default=-1)
    return code[: last + 1]


def digest(path: Path) -> str:
    return hashlib.sha256("".join(code_up_to_widgets(path)).encode()).hexdigest()[:16]


def stored(path: Path) -> dict[str, Any]:
    """A chapter's `digest`, and for each of its `widgets` the stops of every knob."""
    index = FRAMES / path.stem / "index.json"
    return json.loads(index.read_text(encoding="utf-8")) if index.exists() else {}


def stops(control: ipywidgets.Widget, default: Any) -> list[Any]:
    """A few of a control's values, from end to end, and the one that it starts at."""
    if options := getattr(control, "options", None):
        return list(options)
    steps = np.linspace(0, (control.max - control.min) / control.step, STOPS).round()
    values = (control.min + steps * control.step).round(6)
    return sorted({default, *map(type(control.value), values)})


def save_frame(draw: Callable[[], object], file: Path) -> None:
    draw()
    plt.savefig(picture := BytesIO(), dpi=DPI, bbox_inches="tight")
    plt.close("all")
    image = Image.open(picture).convert("RGB").quantize(COLOURS, Image.FASTOCTREE)
    image.save(file, lossless=True)


def redraw(path: Path) -> None:
    """Run a chapter with an `interact` that turns each knob in turn."""
    folder, widgets = FRAMES / path.stem, []

    def interact(draw: Callable[..., object], **knobs: Any) -> None:
        plt.close("all")
        widgets.append({})
        for name, span in knobs.items():
            default = inspect.signature(draw).parameters[name].default
            values = stops(ipywidgets.interactive.widget_from_abbrev(span), default)
            files = [f"{draw.__name__}-{name}-{i}.webp" for i in range(len(values))]
            for value, file in zip(values, files, strict=True):
                save_frame(partial(draw, **{name: value}), folder / file)
            start = values.index(default)
            widgets[-1][name] = {"values": values, "files": files, "start": start}

    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    names = {"__name__": "__main__"}
    with (
        chdir(path.parent),
        redirect_stdout(StringIO()),
        patch("ipywidgets.interact", interact),
        patch("matplotlib.pyplot.show"),
    ):
        for source in code_up_to_widgets(path):
            exec(source, names)
    index = json.dumps({"digest": digest(path), "widgets": widgets})
    (folder / "index.json").write_text(f"{index}\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chapters", nargs="*", help="such as 08_infonce")
    chosen = parser.parse_args().chapters
    plt.switch_backend("agg")
    rc_file(NOTEBOOKS / "matplotlibrc")
    chapters = {path.stem: path for path in notebooks() if code_up_to_widgets(path)}
    for folder in FRAMES.glob("*"):
        if folder.name not in chapters:
            shutil.rmtree(folder)
    stale = [n for n, p in chapters.items() if stored(p).get("digest") != digest(p)]
    for name in chosen or stale:
        print(f"Drawing the frames of {name}", flush=True)
        redraw(chapters[name])


if __name__ == "__main__":
    main()
