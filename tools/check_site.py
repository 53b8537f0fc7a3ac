"""Open every page of the built site in an offline browser, and list what is wrong."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import unquote, urlsplit

from browser import offline_page
from common import ROOT, SITE
from firefox import offline_firefox
from playwright.sync_api import Error, Locator, Page

# The site is served below a path, as on GitHub Pages, so that a link to "/" is dead.
PREFIX = f"/{SITE.name}/"
SURVEY = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const prose = document.querySelector("main").cloneNode(true);
  prose.querySelectorAll("pre, code, math, style, .cell-output").forEach((e) => e.remove());
  return {
    anchors: all("[id]").map((e) => e.id),
    links: all("a[href]").map((e) => e.href),
    sidebar: all("#quarto-sidebar a[href]").map((e) => e.href),
    equations: all("main math").filter((e) => e.getBoundingClientRect().height).length,
    pictures: all("main img").map((e) => e.naturalWidth),
    undescribed: all("main img").some((e) => !e.alt),
    clipped: all("main img").some((e) => e.width > e.closest("main").clientWidth + 1),
    prose: prose.textContent,
  };
}"""
PHONE, DESK = {"width": 375, "height": 700}, {"width": 1400, "height": 1000}
SIDEWAYS = "() => document.documentElement.scrollWidth > innerWidth"
# A browser that does not lay out MathML puts a fraction's parts side by side.
STACKED = """[...document.querySelectorAll("main mfrac")]
  .filter((e) => e.checkVisibility())
  .map((e) => [...e.children].map((part) => part.getBoundingClientRect()))
  .map(([above, below]) => above.top < below.top)"""
SEARCHES = {
    "Betti": "internals/holes",
    "VGCL parameters": "reference/api",
    "scale_spread": "reference/api",
    "consistent ranking": "04_hodge_decomposition",
}
UNRENDERED = re.compile(r".{0,30}(\$\$|\\[a-zA-Z]{2,}|:::|\]\(\S+\)|\|---).{0,30}")


class Files(SimpleHTTPRequestHandler):
    def translate_path(self, path: str) -> str:
        inside = path.startswith(PREFIX)
        return super().translate_path(path.removeprefix(PREFIX)) if inside else ""

    def log_message(self, *arguments: object) -> None:
        pass


@contextmanager
def serving() -> Iterator[str]:
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(Files, directory=SITE)
    ) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def redraws(slider: Locator) -> bool:
    picture = slider.locator("xpath=ancestor::div[1]/img")
    shown = "async (e) => { await e.decode(); return e.src; }"
    slider.press("End")
    last = picture.evaluate(shown)
    slider.press("Home")
    return picture.evaluate(shown) != last


def survey(page: Page, origin: str, faults: list[str]) -> dict[str, dict]:
    """What each page holds. Faults that arise while it loads are added to `faults`."""

    def fault(what: object) -> None:
        faults.append(f"{name}: {what}")

    page.on("pageerror", fault)
    page.on("request", lambda r: r.url.startswith(origin) or fault(f"loads {r.url}"))
    page.on(
        "response",
        lambda r: r.status < 400 or "favicon" in r.url or fault(f"misses {r.url}"),
    )
    pages = {}
    for path in sorted(SITE.rglob("*.html")):
        name = path.relative_to(SITE).as_posix()
        page.goto(origin + PREFIX + name)
        pages[name] = page.evaluate(SURVEY)
        for slider in page.locator(".sliders input").all():
            if not redraws(slider):
                fault("a slider does not change its picture")
        page.set_viewport_size(PHONE)
        if page.evaluate(SIDEWAYS):
            fault("scrolls sideways on a phone")
        page.set_viewport_size(DESK)
    return pages


def target(link: str) -> tuple[str, str]:
    parts = urlsplit(link)
    path = re.sub(r"/$", "/index.html", unquote(parts.path))
    return path.removeprefix(PREFIX), unquote(parts.fragment)


def faults_of(name: str, pages: dict[str, dict], origin: str) -> Iterator[str]:
    found = pages[name]
    for path, anchor in {target(u) for u in found["links"] if u.startswith(origin)}:
        if path not in pages:
            yield f"dead link to {path}"
        elif anchor and anchor not in pages[path]["anchors"]:
            yield f"dead anchor {path}#{anchor}"
    if name not in {target(link)[0] for link in found["sidebar"]}:
        yield "no pattern in nbs/_quarto.yml puts it in the sidebar"
    if not all(found["pictures"]):
        yield "a picture does not load"
    if found["undescribed"]:
        yield "a picture has no alt text"
    if found["clipped"]:
        yield "a picture is wider than the page"
    if markup := UNRENDERED.search(found["prose"]):
        yield f"unrendered markup in {markup[0]!r}"


def search_faults(page: Page, origin: str) -> Iterator[str]:
    for words, place in SEARCHES.items():
        page.goto(f"{origin}{PREFIX}08_infonce.html")
        page.locator("#quarto-search input").fill(words)
        try:
            found = page.locator(f".aa-Item a[href*='{place}']").first
            found.wait_for(state="attached", timeout=30_000)
        except Error:
            yield f"a search for {words!r} does not find {place}"


def firefox_faults() -> Iterator[str]:
    with offline_firefox() as tab:
        for name in "08_infonce.html", "10_infonce_elbo.html", "17_dgcl.html":
            tab.open(SITE / name, DESK)
            if not (fractions := tab.evaluate(STACKED)) or not all(fractions):
                yield f"{name}: Firefox does not lay out the fractions"


def readme_faults() -> Iterator[str]:
    text = (ROOT / "README.md").read_text(encoding="utf-8")
    for path in re.findall(r"\]\(([\w./-]+)[#)]", text):
        if not (ROOT / path).exists():
            yield f"README.md: dead link to {path}"


def main() -> None:
    faults = list(readme_faults())
    with serving() as origin, offline_page() as page:
        pages = survey(page, origin, faults)
        for name in pages:
            faults += [f"{name}: {fault}" for fault in faults_of(name, pages, origin)]
        faults += search_faults(page, origin)
    faults += firefox_faults()
    equations = sum(found["equations"] for found in pages.values())
    pictures = sum(len(found["pictures"]) for found in pages.values())
    if not (equations and pictures):
        faults.append("the site shows no equation, or no picture")
    faults = sorted(set(faults))
    print(*faults, sep="\n")
    print(f"Site: {len(pages)} pages, {equations} formulas, {pictures} pictures")
    sys.exit(f"Faults in the site: {len(faults)}" if faults else 0)


if __name__ == "__main__":
    main()
