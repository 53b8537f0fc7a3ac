"""List the relative links and anchors in the notebooks that lead nowhere. Builds nothing."""

import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from api_reference import reference_pages
from common import NOTEBOOKS, ROOT, defined_names, notebooks
from fastcore.nbio import read_nb

LINK = re.compile(r"\]\((?!\w+:)([^\s)#]*)(?:#([^\s)]+))?\)")
CODE = re.compile(r"```.*?```|`[^`\n]*`|\$\$.*?\$\$|\$[^$\n]*\$", re.DOTALL)


def slug(heading: str) -> str:
    """The identifier that Pandoc gives a heading."""
    text = re.sub(r"\]\(\S+\)", "", heading.lower())
    return re.sub(r"^[^a-z]+", "", "-".join(re.sub(r"[^\w\s.-]", "", text).split()))


def anchors_in(markdown: str) -> set[str]:
    headings = re.findall(r"^#{2,} (.+)", markdown, re.MULTILINE)
    return {*map(slug, headings), *re.findall(r"\{#([\w.-]+)", markdown)}


@cache
def written_pages() -> dict[Path, str]:
    return {NOTEBOOKS / "reference" / k: v for k, v in reference_pages().items()}


@cache
def anchors(path: Path) -> set[str]:
    if path.suffix != ".ipynb":
        return anchors_in(written_pages().get(path) or path.read_text(encoding="utf-8"))
    found = set()
    for cell in read_nb(path).cells:
        if cell.cell_type == "markdown":
            found |= anchors_in(cell.source)
        elif cell.directives.keys() & {"export", "exports"}:
            found |= {name for name in defined_names(cell) if name[0] != "_"}
    return found


def faults_of(path: Path, markdown: str) -> Iterator[str]:
    for file, anchor in LINK.findall(CODE.sub("", markdown)):
        target = (path.parent / file).resolve() if file else path
        if not target.is_relative_to(NOTEBOOKS):
            yield f"{file} is not on the site"
        elif not (target.exists() or target in written_pages()):
            yield f"dead link to {file}"
        elif anchor and anchor not in anchors(target):
            yield f"dead anchor {file}#{anchor}"


def main() -> None:
    pages = {
        path: "\n".join(
            cell.source for cell in read_nb(path).cells if cell.cell_type == "markdown"
        )
        for path in notebooks()
    }
    faults = {
        f"{path.relative_to(ROOT)}: {fault}"
        for path, markdown in (pages | written_pages()).items()
        for fault in faults_of(path, markdown)
    }
    print(*sorted(faults), f"Links: {len(pages)} notebooks", sep="\n")
    sys.exit(f"Dead links: {len(faults)}" if faults else 0)


if __name__ == "__main__":
    main()
