"""Write README.md from nbs/index.ipynb, with its pictures in images/."""

import base64
import re
import shutil
from collections.abc import Iterator

from common import NOTEBOOKS, ROOT
from fastcore.nbio import NbCell, read_nb

PICTURES = ROOT / "images"
NOTICE = "<!-- Written from nbs/index.ipynb by `make export`. Edit that notebook. -->"


def blocks(cell: NbCell) -> Iterator[str]:
    if cell.cell_type == "markdown":
        # Relative links start from nbs/ in the notebook, and from the root here.
        text = re.sub(r"\]\((?!#|\w+:)", "](nbs/", cell.source)
        yield text.replace("](nbs/../", "](")
        return
    directives = cell.directives
    if "hide" in directives:
        return
    if directives.get("echo") != "false":
        code = re.sub(r"^# ?\|.*\n", "", cell.source, flags=re.MULTILINE)
        yield f"```python\n{code}\n```"
    caption = directives.get("fig-alt", "").strip('"')
    for output in cell.outputs:
        data = {kind: "".join(lines) for kind, lines in output.get("data", {}).items()}
        if "image/png" in data:
            path = PICTURES / f"readme-{len(list(PICTURES.iterdir())) + 1}.png"
            path.write_bytes(base64.b64decode(data["image/png"]))
            yield f"![{caption}]({path.relative_to(ROOT).as_posix()})"
        elif "text/markdown" in data:
            yield data["text/markdown"]
        else:
            text = data.get("text/plain") or "".join(output["text"])
            yield f"```text\n{text.rstrip()}\n```"


def readme() -> str:
    """The README's text. Its pictures are written on the way."""
    shutil.rmtree(PICTURES, ignore_errors=True)
    PICTURES.mkdir()
    cells = read_nb(NOTEBOOKS / "index.ipynb").cells
    text = "\n\n".join([NOTICE, *(block for cell in cells for block in blocks(cell))])
    return f"{text}\n"


if __name__ == "__main__":
    (ROOT / "README.md").write_text(readme(), encoding="utf-8")
