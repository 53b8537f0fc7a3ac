"""Every public operation, through Python and through `btcl`, beside a baseline.

    python benchmarks/wide.py [nodes] [flows] [graphs] [tracks] [start]

Each input gets a process of its own. An operation's memory is the most that it adds to
that process; a command's is the peak of the whole.
"""

import subprocess
import sys
import warnings
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import harness
import numpy as np
import pandas as pd
import torch
import wide_baselines as usual
from torch_geometric.data import Data
from wide_inputs import INPUTS, SIZES

import bayes_topo_cl as btcl
from bayes_topo_cl import io
from bayes_topo_cl.cli import sections
from bayes_topo_cl.graphs.collections import learn_collection
from bayes_topo_cl.graphs.views import random_view
from bayes_topo_cl.io.outputs import write_csv
from bayes_topo_cl.io.report import picture, render
from bayes_topo_cl.plots.embeddings import plot_embedding
from bayes_topo_cl.plots.flows import plot_flow

DRAWS = 20


class Sheet:
    """The measurements on one input."""

    def __init__(self, folder, name):
        self.folder, self.name, self.rows = folder, name, {}

    def time(self, operation, work, baseline=None):
        """Measure `work` and return its result. `baseline()` gives the seconds to compare."""
        results = {}
        with harness.added_memory() as memory:
            seconds = harness.quickest(lambda: results.update(last=work()))
        self.rows[operation] = {"seconds": seconds, **memory}
        if baseline:
            self.rows[operation]["baseline"] = baseline()
        return results["last"]

    def file(self, name, table):
        write_csv(table, self.folder / name)
        return self.folder / name

    def command(self, *arguments, labels=None):
        """Fit through `btcl`; then apply the saved model, with some `labels`."""
        out = self.folder / "out"
        self.rows["btcl"] = command(*arguments, "--out", out)
        more = ["--model", out / "model.safetensors", "--out", self.folder / "again"]
        if labels is not None:
            known = (
                pd.Series(labels[:200], name="label").rename_axis("id").reset_index()
            )
            more += ["--labels", self.file("labels.csv", known)]
        self.rows["btcl --model"] = command(*arguments, *more)


def program(code, *arguments):
    """CPU time and peak memory of a new interpreter that runs `code`."""
    report = "import time; print(time.process_time(), open('/proc/self/status').read())"
    line = [sys.executable, "-c", f"{code}\n{report}", *map(str, arguments)]
    before, status = subprocess.check_output(line, text=True).rsplit(" Name:", 1)
    return {"seconds": float(before.split()[-1]), "gb": harness.gigabytes(status)}


def command(*arguments):
    code = """from bayes_topo_cl.cli.main import main
try: assert main() == 0
except SystemExit as stop: assert not stop.code"""
    return program(code, *arguments)


def learner(sheet, model, items, y, epochs, one_pass):
    """What all three learners share. `one_pass` is the baseline's time to embed."""
    data, time, rng = items.data, sheet.time, np.random.default_rng(0)

    def beyond_pass(baseline=float, passes=1):
        return one_pass and (lambda: passes * one_pass + baseline())

    time("fit", lambda: model.fit(data), epochs)
    z = time("transform", lambda: model.transform(data), beyond_pass())
    time("sample", lambda: model.sample(data, DRAWS).shape, beyond_pass(passes=DRAWS))
    time("certainty", lambda: model.certainty(data), beyond_pass(passes=DRAWS))
    time("novelty", lambda: model.novelty(data), beyond_pass(partial(usual.novelty, z)))
    n = min(20, len(z))
    suggest = partial(btcl.suggest_labels, model, data, n)
    time("suggest labels", suggest, beyond_pass(partial(usual.suggest, z, n)))
    y = np.where(rng.permutation(len(y)) < 200, y, -1)
    time(
        "classify",
        lambda: (
            btcl.PosteriorClassifier(model)
            .fit(data, y, suggested=[])
            .predict_proba(data)
        ),
        beyond_pass(partial(usual.classify, z, y)),
    )
    saved, pickled = sheet.folder / "model.safetensors", sheet.folder / "model.pickle"
    time("save", lambda: model.save(saved), partial(usual.save, model, pickled))
    time("load", lambda: btcl.load(saved), partial(usual.load, pickled))
    csv = sheet.folder / "z.csv"
    time(
        "write CSV",
        lambda: write_csv(items.table(z).reset_index(), csv),
        partial(usual.write, z, csv),
    )
    if sheet.name in SIZES:
        findings = sections.findings_of(model, items)
        time(
            "report",
            lambda: render(
                "",
                [sections.map_section(findings, z), sections.training_section(model)],
            ),
        )
    return z


def nodes(sheet, edges, x, y):
    paths, table = [sheet.file("edges.csv", edges), None], x
    if isinstance(x, np.ndarray):
        frame = pd.DataFrame(x).add_prefix("x").reset_index(names="id")
        table = paths[1] = sheet.file("features.csv", frame)

    def read():
        graph = io.read_nodes(paths[0], table)
        return graph, graph.data

    graph, data = sheet.time("read", read, partial(usual.read_nodes, *paths))
    # The baselines need dense features, and a loss whose memory is quadratic.
    plain = paths[1] and Data(torch.from_numpy(x), data.edge_index)
    published = btcl.VGCL.published(epochs=0, posterior="point").fit(data)
    views = partial(
        published.network_.views, published.embed(data).items, torch.Generator()
    )
    sheet.time("views", views, plain and partial(usual.node_views, plain))
    model = btcl.VGCL(random_state=0)
    epochs = partial(usual.node_epochs, plain) if plain and len(y) < 10_000 else None
    z = learner(
        sheet,
        model,
        graph,
        y,
        epochs,
        plain and usual.node_pass(plain, model.n_components),
    )
    if sheet.name in SIZES:
        tsne = partial(usual.embedding_map, z) if sheet.name != "ten times" else None
        sheet.time("plot", lambda: picture(partial(plot_embedding, z, y), ""), tsne)
    if paths[1] or x is None:
        sheet.command(
            "nodes", paths[0], *["--features", paths[1]] * bool(paths[1]), labels=y
        )
    return f"{len(y):,} nodes, {graph.edges.shape[1]:,} edges"


def flows(sheet, rows, y):
    path = sheet.file("flows.csv", rows)
    read = sheet.time(
        "read", partial(io.read_flows, path), partial(usual.read_flows, path)
    )
    x, build = (
        read.flows.toarray(),
        partial(btcl.SimplicialComplex, read.edges, "cliques"),
    )

    def built():
        sc = build()
        return sc, sc.B1, sc.B2

    sc, *_ = sheet.time("build", built, partial(usual.build_complex, read.edges))
    one_pass = usual.decompose(sc, x)
    sheet.time("decompose", lambda: build().decompose(x), lambda: one_pass)
    sheet.time("views", lambda: btcl.spectral_dropout(sc, x[:20]))
    sheet.time("plot", lambda: picture(partial(plot_flow, build(), x.sum(0)), ""))
    model = btcl.SCL(build(), random_state=0)
    learner(sheet, model, read, y, partial(usual.flow_epochs, sc, x), one_pass)
    sheet.command("flows", path, labels=y)
    return f"{len(y):,} flows on {sc.n_edges:,} edges and {sc.n_triangles:,} triangles"


def graphs(sheet, edges, kinds, y):
    paths = sheet.file("edges.csv", edges), sheet.file("nodes.csv", kinds)

    def read():
        collection = io.read_graphs(*paths)
        return collection, collection.data

    collection, _ = sheet.time("read", read, partial(usual.read_graphs, *paths))
    size = len(kinds) // len(y)
    x = torch.eye(7)[pd.factorize(kinds["kind"])[0]].split(size)
    members = collection.data
    plain = [Data(rows, members[k].edge_index) for k, rows in enumerate(x)]
    view = partial(random_view, learn_collection(plain)[0], 0.2, torch.Generator())
    sheet.time("views", view, partial(usual.graph_views, plain))
    model, epochs = btcl.DGCL(random_state=0), partial(usual.graph_epochs, plain)
    learner(sheet, model, collection, y, epochs, usual.graph_pass(plain))
    sheet.command("graphs", paths[0], "--features", paths[1], labels=y)
    return f"{len(y):,} graphs of {size:,} nodes"


def tracks(sheet, rows):
    path = sheet.file("tracks.csv", rows)
    read = sheet.time(
        "read", partial(io.read_tracks, path), partial(usual.read_tracks, path, 6)
    )
    sheet.command("tracks", path)
    return f"{len(read.ids):,} tracks, {len(rows):,} positions"


def on_input(kind, name):
    warnings.filterwarnings("ignore", "Sparse")
    with TemporaryDirectory() as folder:
        sheet = Sheet(Path(folder), name)
        size = globals()[kind](sheet, *INPUTS[kind][name]())
    return {"size": size, "operations": sheet.rows}


def start():
    """Imports beside those of the libraries beneath, and the commands that take no input."""
    imports = {
        "import bayes_topo_cl": ("import bayes_topo_cl", "pass"),
        "import the readers": (
            "import bayes_topo_cl.io",
            "import pandas, duckdb, scipy.sparse",
        ),
        "import the learners": (
            "from bayes_topo_cl import VGCL, SCL, DGCL",
            "import torch_geometric, sklearn.base",
        ),
    }
    rows = {
        name: program(ours) | {"baseline": program(theirs)["seconds"]}
        for name, (ours, theirs) in imports.items()
    }
    rows["btcl --help"] = command("--help")
    with TemporaryDirectory() as folder:
        rows["btcl demo"] = command("demo", "--out", folder)
    return {"size": "", "operations": rows}


def show(row):
    table = pd.DataFrame(row["operations"]).T
    if "baseline" in table:
        table["times faster"] = table["baseline"] / table["seconds"]
    print(f"\n{row['kind']}, {row['input']}: {row['size']}")
    print(table.to_string(float_format="{:.3g}".format, na_rep=""), flush=True)


if __name__ == "__main__":
    for kind in sys.argv[1:] or ["start", *INPUTS]:
        for name in INPUTS.get(kind, ["none"]):
            measure = (
                start
                if kind == "start"
                else partial(harness.forked, on_input, kind, name)
            )
            show(harness.record("wide", {"kind": kind, "input": name}, measure))
