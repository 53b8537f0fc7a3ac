"""The report's cost beside the fit's: making it, its size, and opening it in Chromium."""

import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import harness
import pandas as pd

import bayes_topo_cl as btcl
from bayes_topo_cl.report.examine import examine
from bayes_topo_cl.report.page import render
from bayes_topo_cl.sources.nodes import block_graph

sys.path.append(str(Path(__file__).parents[1] / "tools"))
from browser import offline_page


def opening_seconds(report):
    """CPU time of the page's process, all threads, until its map has been drawn."""
    with TemporaryDirectory() as folder, offline_page() as page:
        (path := Path(folder, "report.html")).write_bytes(report)
        page.goto(path.as_uri())
        page.wait_for_selector("[data-ready]")
        session = page.context.browser.new_browser_cdp_session()
        processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
        return max(p["cpuTime"] for p in processes if p["type"] == "renderer")


def measure(n_nodes):
    graph = block_graph(n_nodes, n_classes=10, n_features=32, signal=3)
    edges = pd.DataFrame(graph.edge_index.numpy().T, columns=["source", "target"])
    nodes = btcl.io.read_nodes(edges, graph.x.numpy())
    times = [time.process_time()]
    model = btcl.VGCL(random_state=0).fit(nodes.data)
    times.append(time.process_time())
    findings = examine("Nodes", nodes, model.embed(nodes.data))
    times.append(time.process_time())
    report = render([findings])
    times.append(time.process_time())
    steps = {
        step: times[k + 1] - times[k]
        for k, step in enumerate(["fit", "answers", "report"])
    }
    return steps | {"open": opening_seconds(report), "mb": len(report) / 1e6}


if __name__ == "__main__":
    for n_nodes in 3000, 100_000:
        harness.record("scale_report", {"nodes": n_nodes}, partial(measure, n_nodes))
