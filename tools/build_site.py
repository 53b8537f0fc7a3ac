"""Build the site in _docs/ with Quarto. No notebook is run: pages show stored outputs."""

import ast
import re
import shutil
import subprocess
from pathlib import Path

import yaml
from api_reference import reference_pages
from common import NOTEBOOKS, ROOT, SITE, is_widget, notebooks
from fastcore.nbio import NbCell, mk_cell, read_nb, write_nb

STAGE = ROOT / "_proc"
SLIDERS = "[In Jupyter, the figure above has sliders.]{.sliders}"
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
    if is_widget(cell.source):
        return [mk_cell(SLIDERS, "markdown")]
    if directives.keys() & {"hide", "default_exp"}:
        return []
    for output in cell.outputs:
        # At the sight of HTML output, Quarto would load jQuery from another host.
        if html := output.get("data", {}).get("text/html"):
            output["data"] = {"text/markdown": [f"```{{=html}}\n{''.join(html)}\n```"]}
    tree = ast.parse(cell.source).body
    names = [n.name for n in tree if isinstance(n, ast.FunctionDef | ast.ClassDef)]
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


def stage(path: Path) -> None:
    notebook = read_nb(path)
    first, *others = notebook.cells
    cells = opening(first.source, path)
    in_guide = path.parent.name == "guides" or path == NOTEBOOKS / "index.ipynb"
    for cell in others:
        cells += shown(cell, in_guide) if cell.cell_type == "code" else [cell]
    notebook.cells = cells
    write_nb(notebook, STAGE / path.relative_to(NOTEBOOKS))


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


def main() -> None:
    if not shutil.which("quarto"):
        raise SystemExit("Install Quarto first: https://quarto.org")
    for folder in STAGE, SITE:
        shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(NOTEBOOKS, STAGE, ignore=shutil.ignore_patterns("*.ipynb", ".*"))
    for path in notebooks():
        stage(path)
    (STAGE / "reference").mkdir(exist_ok=True)
    for name, text in reference_pages().items():
        (STAGE / "reference" / name).write_text(text, encoding="utf-8")
    config = yaml.safe_load((NOTEBOOKS / "_quarto.yml").read_text(encoding="utf-8"))
    sidebar = config["website"]["sidebar"]
    sidebar["contents"] = expanded(sidebar["contents"], set())
    (STAGE / "_quarto.yml").write_text(yaml.dump(config), encoding="utf-8")
    subprocess.run(["quarto", "render", "--log-level=warning"], cwd=STAGE, check=True)
    shutil.move(STAGE / SITE.name, SITE)
    print(f"Built {len(list(SITE.rglob('*.html')))} pages. To read them:")
    print(f"python -m http.server --bind 127.0.0.1 --directory {SITE.name}")


if __name__ == "__main__":
    main()
