"""The whole `btcl` command, from files to report, on the largest inputs."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import harness
import pandas as pd
import wide_inputs as inputs
from wide import Sheet, command


def nodes(sheet):
    edges, x, _ = inputs.nodes(1_000_000, 16)
    features = pd.DataFrame(x).add_prefix("x").reset_index(names="id")
    paths = sheet.file("edges.csv", edges), sheet.file("features.csv", features)
    return "nodes", paths[0], "--features", paths[1]


def flows(sheet):
    rows, _ = inputs.flows(inputs.mesh, 36_000, 200)
    return "flows", sheet.file("flows.csv", rows)


def graphs(sheet):
    edges, kinds, _ = inputs.graphs(100_000, 20)
    paths = sheet.file("edges.csv", edges), sheet.file("nodes.csv", kinds)
    return "graphs", paths[0], "--features", paths[1]


CASES = {
    "a million nodes, 5 million links": nodes,
    "200 flows on 100,000 edges": flows,
    "100,000 graphs of 20 nodes": graphs,
}


def measure(name):
    with TemporaryDirectory() as folder:
        arguments, out = CASES[name](Sheet(Path(folder), name)), Path(folder, "out")
        found = command(*arguments, "--dimensions", 64, "--out", out)
        return found | {"report_mb": (out / "report.html").stat().st_size / 1e6}


if __name__ == "__main__":
    for name in CASES:
        harness.record("scale_commands", {"input": name}, partial(measure, name))
