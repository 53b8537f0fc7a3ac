"""What Quarto runs before and after it renders, when nbdev's commands call it in _proc/.

`before` turns nbdev's copies of the notebooks into our pages, and `after` completes the
search or writes the README. Pages show stored outputs.
"""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
from html import escape
from pathlib import Path

import yaml
from bs4 import BeautifulSoup
from common import NOTEBOOK_ENV, NOTEBOOKS, ROOT, defined_names, is_widget, notebooks
from fastcore.nbio import NbCell, mk_cell, nb2str, read_nb
from frames import FRAMES, stored
from readme import readme

STAGE = ROOT / "_proc"
HEAD = re.compile(r"\s*# (.+)\s*(?:> (.+))?((?s:.*))")


def opening(source: str, path: Path) -> list[NbCell]:
    """The first cell as Quarto's front matter. A chapter's title gains its number."""
    head = HEAD.match(source)
    if head is None:
        raise SystemExit(f"{path} must open with a '# Title' line")
    title, subtitle, rest = head.groups()
    if number := re.match(r"0?(\d+[a-z]?)_", path.name):
        title = f"{number[1]}\N{EN SPACE}{title}"
    matter = yaml.dump({"title": title, "subtitle": subtitle or ""})
    return [mk_cell(f"---\n{matter}---", "raw"), mk_cell(rest, "markdown")]


def shown(cell: NbCell, in_guide: bool) -> list[NbCell]:
    """A code cell as the reader sees it: plumbing folded, definitions with anchors."""
    directives = cell.directives
    ours = {"export", "exports", "hide", "default_exp"}
    cell.directives = {k: v for k, v in directives.items() if k not in ours}
    if directives.keys() & {"hide", "default_exp"}:
        return []
    for output in cell.outputs:
        # At the sight of HTML output, Quarto would load jQuery from another host.
        if html := output.get("data", {}).get("text/html"):
            output["data"] = {"text/markdown": [f"```{{=html}}\n{''.join(html)}\n```"]}
    tree = ast.parse(cell.source).body
    names = defined_names(cell)
    public = [name for name in names if not name.startswith("_")]
    only_imports = all(isinstance(n, ast.Import | ast.ImportFrom) for n in tree)
    # A guide's imports are part of what it teaches.
    if "export" in directives or (only_imports and not in_guide):
        label = ", ".join(f"`{name}`" for name in public or names)
        summary = f"Source of {label}" if label else "Constants"
        if only_imports:
            summary = (
                "Imports" if "export" in directives else "Imports for the examples"
            )
        cell.source = f"#| code-fold: true\n#| code-summary: {summary}\n{cell.source}"
    if directives.keys() & {"export", "exports"} and public:
        return [mk_cell("".join(f"[]{{#{name}}}" for name in public), "markdown"), cell]
    return [cell]


def pictures(cell: NbCell) -> list[dict]:
    return [o for o in cell.get("outputs", []) if "image/png" in o.get("data", {})]


def sliders(path: Path, knobs: dict[str, dict], still: NbCell) -> NbCell:
    """A widget's stored frames, in place of the last picture of the cell `still`."""
    still.outputs.remove(pictures(still)[-1])
    folder = (NOTEBOOKS / "frames" / path.stem).relative_to(path.parent, walk_up=True)
    labels = []
    for name, knob in knobs.items():
        values, start = knob["values"], knob["start"]
        files = [(folder / file).as_posix() for file in knob["files"]]
        labels.append(
            f'<label>{name} <input type="range" autocomplete="off" value="{start}" '
            f'max="{len(values) - 1}" data-files="{escape(json.dumps(files))}" '
            f'data-values="{escape(json.dumps(values))}">'
            f"<output>{values[start]}</output></label>"
        )
    if len(knobs) > 1:
        labels.append("<p>These move one at a time. In Jupyter they combine.</p>")
    alt = escape(still.directives["fig-alt"].strip('"'))
    html = f'<div class="sliders"><img src="{files[start]}" alt="{alt}">'
    return mk_cell(f"```{{=html}}\n{html}{''.join(labels)}</div>\n```", "markdown")


def update(file: Path, text: str) -> None:
    """A preview renders again whenever a file is written, even with the same text."""
    if not file.exists() or file.read_text(encoding="utf-8") != text:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")


def stage(path: Path) -> None:
    notebook = read_nb(path)
    first, *others = notebook.cells
    cells = opening(first.source, path)
    in_guide = path.parent.name == "guides" or path == NOTEBOOKS / "index.ipynb"
    section, widgets = HEAD.match(first.source)[1], stored(path).get("widgets", [])
    for cell in others:
        if cell.cell_type != "code":
            section = [section, *re.findall(r"(?m)^#{2,} (.+)", cell.source)][-1]
            cells.append(cell)
        elif is_widget(cell.source):
            if not widgets:
                raise SystemExit(f"{path.name} has no frames: run tools/frames.py")
            still = [earlier for earlier in cells if pictures(earlier)][-1]
            at = cells.index(still) + 1
            cells.insert(at, sliders(path, widgets.pop(0), still))
        else:
            if pictures(cell) and "fig-alt" not in cell.directives:
                alt = "A plot for the section: " + re.sub(r'[`$"\\]', "", section)
                cell.directives = cell.directives | {"fig-alt": f'"{alt}"'}
            cells += shown(cell, in_guide)
    for number, cell in enumerate(cells):
        cell["id"] = f"cell-{number}"
    notebook.cells = cells
    update(STAGE / path.relative_to(NOTEBOOKS), nb2str(notebook))


def expanded(entries: list, listed: set[Path]) -> list:
    """The sidebar, each pattern replaced by its pages that are not listed yet."""
    result: list = []
    for entry in entries:
        if isinstance(entry, str):
            pages = sorted(set(STAGE.glob(entry)) - listed)
            listed.update(pages)
            result += [page.relative_to(STAGE).as_posix() for page in pages]
        elif "section" not in entry:
            result.append(entry)
        elif contents := expanded(entry["contents"], listed):
            result.append(entry | {"contents": contents})
    return result


def complete_search(site: Path) -> None:
    """Index what Quarto leaves out: a page's opening tables and lists, and parameters."""
    file = site / "search.json"
    entries = json.loads(file.read_text(encoding="utf-8"))
    for entry in [entry for entry in entries if "#" not in entry["href"]]:
        page = (site / entry["href"]).read_text(encoding="utf-8")
        main = BeautifulSoup(page, "html.parser").main
        for block in main.select(".parameters[id]"):
            href = f"{entry['href']}#{block['id']}"
            place = {"objectID": href, "href": href, "section": block["title"]}
            entries.append(entry | place | {"text": block.get_text(" ", strip=True)})
        for elsewhere in main.select("section.level2, header, annotation, style"):
            elsewhere.extract()
        entry["text"] = " ".join(main.get_text().split())
    file.write_text(json.dumps(entries), encoding="utf-8")


def write_references() -> None:
    from api_reference import reference_pages  # imports the whole package

    for name, text in reference_pages().items():
        update(STAGE / "reference" / name, text)


def before(whole: bool) -> None:
    config = yaml.safe_load((STAGE / "_quarto.yml").read_text(encoding="utf-8"))
    if whole:
        frames = [sys.executable, ROOT / "tools" / "frames.py"]
        subprocess.run(frames, env=NOTEBOOK_ENV, check=True)
        shutil.rmtree(STAGE / FRAMES.name, ignore_errors=True)
        shutil.copytree(FRAMES, STAGE / FRAMES.name)
    for path in notebooks():
        if (STAGE / path.relative_to(NOTEBOOKS)).exists():
            stage(path)
    # nbdev-readme takes the sidebar out.
    if sidebar := config["website"].get("sidebar"):
        if whole or not (STAGE / "reference" / "api.qmd").exists():
            write_references()
        sidebar["contents"] = expanded(sidebar["contents"], set())
        update(STAGE / "_quarto.yml", yaml.dump(config))


def after(whole: bool) -> None:
    if whole:
        complete_search(Path(os.environ["QUARTO_PROJECT_OUTPUT_DIR"]))
    for file in map(Path, os.environ["QUARTO_PROJECT_OUTPUT_FILES"].splitlines()):
        # Quarto's own README would have the site's links and pictures.
        if file.name == "README.md":
            file.write_text(readme(), encoding="utf-8")
            shutil.rmtree(file.parent / "index_files", ignore_errors=True)


if __name__ == "__main__":
    hook = {"before": before, "after": after}[sys.argv[1]]
    hook(whole="QUARTO_PROJECT_RENDER_ALL" in os.environ)
