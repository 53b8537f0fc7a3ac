"""Write a report of each kind, and use it in Chromium and Firefox as a person would.

With `--screenshots DIR`, keep a picture of each at desktop width and at a phone's.
"""

import argparse
import contextlib
import io
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx as nx
import numpy as np
import pandas as pd
from browser import offline_page
from firefox import Firefox, offline_firefox
from playwright.sync_api import Page, expect

import bayes_topo_cl as btcl
from bayes_topo_cl.cli.main import main as btcl_command

MARKUP = '</script><img src=x onerror="window.ran=1">{b|$&}'
DESKTOP, PHONE = {"width": 1300, "height": 900}, {"width": 390, "height": 800}
CHART = "echarts.getInstanceByDom([...document.querySelectorAll('.plane')].find(p => p.offsetWidth))"
PIXELS = (
    "(plane) => [...plane.querySelectorAll('canvas')].map((c) => c.toDataURL()).join()"
)


def inputs() -> dict[str, pd.DataFrame]:
    """A small table for each command. In each, something is called MARKUP."""
    rng = np.random.default_rng(0)
    novel = nx.relabel_nodes(nx.les_miserables_graph(), {"Javert": MARKUP})
    roads = [
        ("a", "b"),
        ("b", MARKUP),
        (MARKUP, "a"),
        ("b", "c"),
        ("c", "d"),
        ("d", "a"),
    ]
    days = [
        (f"day {day}", *road, rng.integers(20, 40))
        for day in range(30)
        for road in roads
    ]
    positions = [
        (name, step, 40 + step / 20, 3 + k % 2 * step / 10 + k / 50)
        for k, name in enumerate([MARKUP, *(f"boat {k}" for k in range(29))])
        for step in range(20)
    ]
    rings = [
        (name, k, (k + 1) % size)
        for size, name in enumerate([MARKUP, *(f"ring {k}" for k in range(29))], 3)
        for k in range(size)
    ]
    return {
        "nodes": nx.to_pandas_edgelist(novel),
        "flows": pd.DataFrame(days, columns=["sample", "source", "target", "flow"]),
        "tracks": pd.DataFrame(positions, columns=["track", "step", "lat", "lon"]),
        "graphs": pd.DataFrame(rings, columns=["graph", "source", "target"]),
        "molecules": pd.DataFrame(
            {
                "name": [MARKUP, *(f"phenol {k}" for k in range(29))],
                "smiles": [f"Oc1ccc({'C' * k}N)cc1" for k in range(30)],
            }
        ),
    }


def write_reports(home: Path) -> dict[str, Path]:
    reports = {}
    for kind, rows in inputs().items():
        rows.to_csv(path := home / f"{kind}.csv", index=False)
        command = "graphs" if kind == "molecules" else kind
        line = [command, str(path), "--out", str(home / kind), "--epochs", "3"]
        with contextlib.redirect_stdout(io.StringIO()):
            assert btcl_command(line) == 0
        reports[kind] = home / kind / "report.html"
    return reports


def search(page: Page, text: str, heading: str) -> None:
    page.locator("input").focus()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(text)
    page.keyboard.press("Enter")
    expect(page.locator(".detail h3")).to_contain_text(heading)


def place_of_choice(page: Page | Firefox) -> list[float]:
    """Where on the screen the picture marks what is chosen."""
    return page.evaluate(f"""(() => {{
        const chart = {CHART};
        chart.getDom().scrollIntoView({{block: "center"}});
        const box = chart.getDom().getBoundingClientRect();
        const marker = chart.getOption().series.findLast((one) => one?.label?.show);
        const [x, y] = chart.convertToPixel("grid", marker.data[0]);
        return [box.left + x, box.top + y];
    }})()""")


def try_pointing(page: Page) -> None:
    """What the search box finds is found by the mouse too, under the same name."""
    search(page, "onerror", MARKUP)
    x, y = place_of_choice(page)
    page.mouse.move(x, y)
    expect(page.locator(".tip:visible")).to_contain_text(MARKUP)
    page.locator(".detail li button").first.evaluate("(button) => button.click()")
    expect(page.locator(".detail h3")).not_to_have_text(MARKUP)


def try_pictures(page: Page) -> None:
    """Every choice of every menu draws something else, and says so in words."""
    for tab in page.locator(".tabs button:visible").all() or [None]:
        if tab:
            tab.click()
        plane = page.locator(".plane:visible")
        for menu in page.locator("select:visible").all():
            seen = set()
            for index in range(count := min(menu.locator("option").count(), 3)):
                menu.select_option(index=index)
                seen.add(plane.evaluate(PIXELS))
                assert len(plane.get_attribute("aria-label")) > 20
            assert len(seen) == count, menu.get_attribute("aria-label")
            menu.select_option(index=0)
        page.locator("[aria-label='Show everything']:visible").click()
        plane.press("+")
        plane.press("ArrowRight")
        window = page.evaluate(f"{CHART}.getOption().dataZoom[0]")
        assert (round(window["start"]), round(window["end"])) == (35, 85), window


def try_tables(page: Page, report: Path) -> None:
    table = page.locator("table:has(td button):has(td.number)").first
    heading = table.locator("th.number").first
    column = heading.evaluate("(th) => th.cellIndex") + 1
    for descending in False, True:
        heading.locator("button").press("Enter")
        cells = table.locator(f"td:nth-child({column})").all_text_contents()
        values = [float(cell.replace(",", "")) for cell in cells]
        assert values == sorted(values, reverse=descending), values
    choice = table.locator("td button").first
    choice.press("Enter")
    expect(page.locator(".detail h3")).to_contain_text(choice.text_content()[:4])
    expect(page.locator(".detail h3")).to_be_in_viewport()
    links = page.locator("a:not([href^='#'])").evaluate_all(
        "(links) => links.map((a) => a.getAttribute('href'))"
    )
    assert links and all((report.parent / link).is_file() for link in links), links


def try_report(page: Page, kind: str, report: Path, screenshots: Path | None) -> None:
    page.set_viewport_size(DESKTOP)
    page.goto(report.as_uri())
    page.wait_for_selector("[data-ready]")
    try_pointing(page)
    if kind in ("graphs", "molecules"):
        expect(page.locator(".shape svg")).to_have_count(7)
    try_pictures(page)
    for size in DESKTOP, PHONE:
        page.set_viewport_size(size)
        search(page, "onerror", MARKUP)
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
        if screenshots:
            page.screenshot(
                path=screenshots / f"{kind}-{size['width']}.png", full_page=True
            )
    try_tables(page, report)
    assert page.evaluate("!window.ran && !document.images.length")


def try_touch(page: Page, report: Path) -> None:
    """On a phone, a tap chooses, one finger scrolls the page, and two zoom the picture."""
    phone = page.context.browser.new_page(
        viewport=PHONE, has_touch=True, is_mobile=True
    )
    phone.goto(report.as_uri())
    phone.wait_for_selector("[data-ready]")
    search(phone, "onerror", MARKUP)
    x, y = place_of_choice(phone)
    before = phone.evaluate("scrollY")
    phone.reload()
    phone.wait_for_selector("[data-ready]")
    phone.evaluate("(y) => scrollTo(0, y)", before)
    phone.touchscreen.tap(x, y)
    expect(phone.locator(".detail h3")).to_have_text(MARKUP)

    fingers = phone.context.new_cdp_session(phone)

    def swipe(*paths: tuple[float, float]) -> None:
        box = phone.locator(".plane").bounding_box()
        for step in range(8):
            points = [
                {"x": 150, "y": box["y"] + start + step * speed, "id": finger}
                for finger, (start, speed) in enumerate(paths)
            ]
            kind = "touchMove" if step else "touchStart"
            fingers.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": points}
            )
        fingers.send(
            "Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []}
        )

    phone.locator(".plane").evaluate(
        "(plane) => plane.scrollIntoView({block: 'center'})"
    )
    before = phone.evaluate("scrollY")
    swipe((200, -12))
    phone.wait_for_function("(y) => scrollY > y + 20", arg=before)
    phone.locator(".plane").evaluate(
        "(plane) => plane.scrollIntoView({block: 'center'})"
    )
    swipe((170, -12), (210, 12))
    assert phone.evaluate(f"{CHART}.getOption().dataZoom[0].start") > 1
    phone.close()


def try_notebook_frame(page: Page, home: Path) -> None:
    flow = btcl.io.read_flows(inputs()["flows"].query("sample == 'day 0'"))
    (home / "cell.html").write_text(btcl.explore(flow)._repr_html_(), "utf-8-sig")
    page.goto((home / "cell.html").as_uri())
    frame = page.frame_locator("iframe")
    frame.locator("[data-ready] nav a").last.click()
    frame.locator("input").fill("onerror")
    frame.locator("input").press("Enter")
    expect(frame.locator(".detail h3")).to_have_text(MARKUP)


def try_chromium(reports: dict[str, Path], screenshots: Path | None) -> None:
    problems: list[object] = []
    with offline_page() as page:
        page.on("pageerror", problems.append)
        page.on(
            "console", lambda said: said.type == "error" and problems.append(said.text)
        )
        page.on(
            "request", lambda r: r.url.startswith("file:") or problems.append(r.url)
        )
        for kind, report in reports.items():
            try_report(page, kind, report, screenshots)
            assert not problems, (kind, problems)
        try_touch(page, reports["nodes"])
        try_notebook_frame(page, reports["nodes"].parent)
    assert not problems, problems


def try_firefox(tab: Firefox, report: Path) -> None:
    """Search by keyboard, choose by mouse, and go through the menus."""
    heading = "document.querySelector('.detail h3').textContent"
    tab.open(report, DESKTOP)
    tab.wait_for("document.querySelector('[data-ready]')")
    tab.evaluate("document.querySelector('input').focus()")
    tab.type("onerror\ue006")
    assert tab.evaluate(heading) == MARKUP
    place = place_of_choice(tab)
    tab.evaluate("document.querySelector('.detail').replaceChildren()")
    tab.click(*place)
    assert tab.evaluate(heading) == MARKUP
    pictures = tab.evaluate(f"""[...document.querySelector("select").options].map((option) => {{
        option.selected = true;
        option.parentNode.dispatchEvent(new Event("change"));
        return ({PIXELS})({CHART}.getDom());
    }})""")
    assert len(set(pictures)) == len(pictures)
    tab.open(report, PHONE)
    tab.wait_for("document.querySelector('[data-ready]')")
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert not tab.evaluate("window.ran") and not tab.errors, tab.errors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--screenshots", type=Path, metavar="DIR")
    screenshots = parser.parse_args().screenshots
    expect.set_options(timeout=30_000)
    with TemporaryDirectory() as folder:
        reports = write_reports(Path(folder))
        try_chromium(reports, screenshots)
        with offline_firefox() as tab:
            for report in reports.values():
                try_firefox(tab, report)
    print(f"Reports on {', '.join(reports)} work in Chromium and Firefox")


if __name__ == "__main__":
    main()
