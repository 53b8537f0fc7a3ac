"""Each operation beside its fastest peer, at a small and a large size, on every core.

    python benchmarks/speed.py [--peers PYTHON] [WORDS...]

Needs BTCL_DATA, and an idle machine: times are wall-clock. WORDS choose the cases whose
names contain them. ProNE, Cleora and GraKeL need an older Python and NumPy, so they run in
the interpreter that is named. Without one, their cases are passed over.

    uv venv --python 3.12 /tmp/peers
    uv pip install --python /tmp/peers nodevectors pycleora grakel "numpy<2"
    make bench PEERS=/tmp/peers/bin/python
"""

import argparse
import os
import pickle
import subprocess
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import flow_scale
import harness
import hodge
import imputation
import node_accuracy
import numpy as np
import pandas as pd
import speed_inputs as inputs
import speed_peers as peers
import torch
from rdkit import Chem, RDLogger
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import NearestNeighbors
from sklearn.svm import LinearSVC
from speed_peers import quickest
from torch_geometric.data import Data

import bayes_topo_cl as btcl
from bayes_topo_cl.baselines.graphs import weisfeiler_lehman
from bayes_topo_cl.cli.outputs import write_csv
from bayes_topo_cl.report.examine import examine
from bayes_topo_cl.report.findings import EmbeddingTable

type Row = dict[str, Any]

BTCL = sys.executable, "-m", "bayes_topo_cl.cli.main"
SCRATCH = TemporaryDirectory()


def sides(
    ours: Callable[..., object], peer: Callable[..., object], fresh: Any = None
) -> Row:
    return {"seconds": quickest(ours, fresh), "peer_seconds": quickest(peer, fresh)}


def scratch(name: str) -> Path:
    return Path(SCRATCH.name, name)


def file(table: pd.DataFrame, name: str = "input.csv") -> Path:
    write_csv(table, scratch(name))
    return scratch(name)


def array_file(array: np.ndarray) -> Path:
    np.save(scratch("input.npy"), array)
    return scratch("input.npy")


def output_of(*line: object) -> str:
    return subprocess.check_output(list(map(str, line)), text=True)


def run_peer(*arguments: object, python: str | None = None) -> str:
    return output_of(python or sys.executable, peers.__file__, *arguments)


def read_nodes(n_edges: int, prefix: str = "") -> Row:
    edges = inputs.nodes(n_edges // 5)
    path = file(prefix + edges.astype(str) if prefix else edges)
    return sides(lambda: btcl.io.read_nodes(path), lambda: peers.read_edges(path))


@cache
def mesh_edges(n_edges: int) -> np.ndarray:
    return btcl.SimplicialComplex.from_triangles(
        hodge.mesh(round(n_edges / 2.8))
    ).edge_nodes


def read_flows(n_rows: int) -> Row:
    path = file(inputs.flows(mesh_edges(n_rows // 20), 200))
    return sides(lambda: btcl.io.read_flows(path), lambda: peers.read_flows(path))


def read_tracks(n_tracks: int) -> Row:
    path = file(inputs.tracks(n_tracks))
    return sides(
        lambda: btcl.io.read_tracks(path),
        lambda: peers.read_tracks(path),
    )


def graph_files(n_graphs: int) -> tuple[Path, Path]:
    edges, nodes = inputs.graphs(n_graphs)
    return file(edges), file(nodes, "nodes.csv")


def read_graphs(n_graphs: int) -> Row:
    paths = graph_files(n_graphs)
    return sides(
        lambda: btcl.io.read_graphs(*paths).data, lambda: peers.read_graphs(*paths)
    )


@dataclass
class Fit:
    """The default model of a generated graph, and how long it took to the embedding."""

    nodes: Any
    model: Any
    z: np.ndarray
    seconds: float

    def embedding(self) -> Any:
        e = self.model.embed(self.nodes.data)
        assert e.mean.shape == self.z.shape
        return e


@cache
def fitted(n_nodes: int) -> Fit:
    nodes, model = btcl.io.read_nodes(inputs.nodes(n_nodes)), btcl.VGCL(random_state=0)
    found: dict[str, np.ndarray] = {}
    seconds = quickest(lambda: found.update(z=model.fit_transform(nodes.data)))
    return Fit(nodes, model, found["z"], seconds)


def peer_embedding(
    name: str, links: np.ndarray, python: str
) -> tuple[float, np.ndarray]:
    line = "time_embedding", name, array_file(links), scratch("z.npy")
    return float(run_peer(*line, python=python)), np.load(scratch("z.npy"))


def embed_nodes(n_nodes: int, python: str) -> Row:
    fit = fitted(n_nodes)
    seconds, _ = peer_embedding("ProNE", fit.nodes.edges, python)
    return {"seconds": fit.seconds, "peer_seconds": seconds}


def blogcatalog(method: str, python: str | None = None) -> Row:
    graph, found = node_accuracy.graph("blogcatalog"), {}
    if python:
        ends = graph.edge_index.numpy()
        seconds, found["z"] = peer_embedding(method, ends[:, ends[0] < ends[1]], python)
    else:
        model = btcl.VGCL(random_state=0)
        seconds = quickest(lambda: found.update(z=model.fit_transform(graph)))
    scores = [
        node_accuracy.evaluate("blogcatalog", found["z"], seed) for seed in (0, 1)
    ]
    return {"seconds": seconds, "micro_f1": np.mean([s["accuracies"] for s in scores])}


def groups(n_nodes: int) -> Row:
    fit, k = fitted(n_nodes), inputs.N_CLASSES
    ours = btcl.PosteriorClustering(fit.model, k, random_state=0)
    return {
        "seconds": quickest(ours.fit, fit.embedding),
        "peer_seconds": quickest(lambda: KMeans(k, random_state=0).fit(fit.z)),
    }


@cache
def search_seconds(n_nodes: int) -> float:
    """Brute force takes the same time for each query, so 5,000 of them stand for all."""
    z = fitted(n_nodes).z
    search, asked = NearestNeighbors(n_neighbors=11).fit(z), z[:5000]
    return quickest(lambda: search.kneighbors(asked)) * len(z) / len(asked)


def neighbours(n_nodes: int) -> Row:
    fit = fitted(n_nodes)
    seconds = quickest(fit.model.neighbours, fit.embedding)
    return {"seconds": seconds, "peer_seconds": search_seconds(n_nodes)}


def links(n_nodes: int) -> Row:
    fit = fitted(n_nodes)
    predictor = btcl.LinkPredictor(fit.model, random_state=0)
    seconds = quickest(lambda e: predictor.fit(e).missing(200), fit.embedding)
    return {"seconds": seconds, "peer_seconds": search_seconds(n_nodes)}


def all_answers(n_nodes: int) -> Row:
    fit = fitted(n_nodes)
    seconds = quickest(partial(examine, "Nodes", fit.nodes), fit.embedding)
    return {"seconds": seconds, "peer_seconds": fit.seconds}


def save(n_nodes: int) -> Row:
    model = fitted(n_nodes).model
    return sides(
        lambda: model.save(scratch("model")),
        lambda: scratch("pickle").write_bytes(pickle.dumps(model)),
    )


def load(n_nodes: int) -> Row:
    save(n_nodes)
    return sides(
        lambda: btcl.load(scratch("model")),
        lambda: pickle.loads(scratch("pickle").read_bytes()),
    )


def write(n_nodes: int) -> Row:

    z = np.resize(fitted(SMALL_GRAPH).z, (n_nodes, fitted(SMALL_GRAPH).z.shape[1]))
    table = EmbeddingTable(pd.DataFrame({"id": range(n_nodes)}), lambda: [z])
    (frame,), path = table.frames(), str(scratch("z.csv"))
    return sides(
        lambda: write_csv(table, path), lambda: duckdb.from_df(frame).write_csv(path)
    )


@cache
def road_edges(n_edges: int) -> np.ndarray:
    return hodge.roads(round(n_edges / 1.65)).edge_nodes


def decompose(network: Callable[[int], np.ndarray], n_edges: int) -> Row:
    edges = network(n_edges)
    flows = hodge.random_flows(20, len(edges))

    def built() -> tuple[Any, Any, Any]:
        sc = btcl.SimplicialComplex(edges, "cliques")
        return sc, sc.B1, sc.B2

    return sides(
        lambda made: made[0].decompose(flows),
        lambda made: peers.decompose(*made[1:], flows),
        built,
    )


def impute(n_edges: int) -> Row:
    edges = road_edges(n_edges)
    noise = hodge.random_flows(1, len(edges))[0]
    flow = noise - 0.9 * btcl.SimplicialComplex(edges).decompose(noise).gradient
    x = np.where(imputation.measured(len(flow), 0.4, 0), flow, np.nan)
    return sides(
        lambda: btcl.FlowImputer(edges).fit_transform(x),
        lambda: imputation.jia(edges, x),
    )


def embed_flows(n_flows: int) -> Row:
    """Ten edges for each flow. The peer's time is scaled up from 1 flow and from 21."""
    rng = np.random.default_rng(0)
    sc = btcl.SimplicialComplex(mesh_edges(10 * n_flows), "cliques")
    flows, _ = flow_scale.trips(sc, n_flows, rng)
    model = btcl.SCL(sc, random_state=0).fit(flows)
    one, more = (
        quickest(partial(peers.decompose, sc.B1, sc.B2, flows[:n].toarray()))
        for n in (1, 21)
    )
    return {
        "seconds": quickest(lambda: (model.transform(flows), model.certainty(flows))),
        "peer_seconds": one + (more - one) * (n_flows - 1) / 20,
    }


def predicted(data: Any, known: np.ndarray) -> np.ndarray:
    """The classes of all graphs, from those of the first."""
    e = btcl.DGCL(random_state=0).fit_embed(data)
    y = np.append(known, np.full(len(e) - len(known), -1))
    return btcl.PosteriorClassifier(e.model).fit(e, y, suggested=[]).predict(e)


@cache
def classified(n_graphs: int) -> tuple[list[Data], np.ndarray, float]:
    graphs = peers.read_graphs(*graph_files(n_graphs))
    known = np.arange(n_graphs // 10) % inputs.N_CLASSES
    return graphs, known, quickest(lambda: predicted(graphs, known))


def classify_graphs(n_graphs: int, python: str | None = None) -> Row:
    graphs, known, seconds = classified(n_graphs)

    def with_counts() -> np.ndarray:
        counts = weisfeiler_lehman(graphs)
        return LinearSVC().fit(counts[: len(known)], known).predict(counts)

    if python:
        line = "time_grakel", *graph_files(n_graphs), array_file(known)
        return {
            "seconds": seconds,
            "peer_seconds": float(run_peer(*line, python=python)),
        }
    return {"seconds": seconds, "peer_seconds": quickest(with_counts)}


@cache
def molecules(n: int) -> pd.DataFrame:
    RDLogger.DisableLog("rdApp.*")
    table = pd.read_csv(Path(os.environ["BTCL_DATA"], "molecules", "HIV.csv.gz"))
    table = table.sample(n + 20, random_state=0)
    return table[table["smiles"].map(Chem.MolFromSmiles).notna()][:n]


def classify_molecules(n: int) -> Row:
    smiles, known = (
        molecules(n)[["smiles"]],
        molecules(n)["HIV_active"].to_numpy()[: n // 10],
    )

    def with_forest() -> np.ndarray:
        counts = peers.morgan_counts(smiles["smiles"])
        forest = RandomForestClassifier(n_jobs=torch.get_num_threads(), random_state=0)
        return forest.fit(counts[: len(known)], known).predict_proba(counts)

    return sides(
        lambda: predicted(btcl.io.read_graphs(smiles).data, known), with_forest
    )


@cache
def command(kind: str, size: int) -> tuple[Path, float]:
    """An input, and the time of the whole process of `btcl` on it."""
    tables = {
        "nodes": lambda: inputs.nodes(size // 5),
        "flows": lambda: inputs.flows(road_edges(size), 1),
        "tracks": lambda: inputs.tracks(size),
        "graphs": lambda: molecules(size)[["smiles"]],
    }
    path = file(tables[kind](), f"{kind}{size}.csv")
    line = kind, path, "--out", path.with_suffix(""), "--overwrite"
    return path, quickest(lambda: output_of(*BTCL, *line))


def against_script(kind: str, script: str, size: int, python: str | None = None) -> Row:
    path, seconds = command(kind, size)
    line = script, path, scratch("peer")
    return {
        "seconds": seconds,
        "peer_seconds": quickest(lambda: run_peer(*line, python=python)),
    }


def against_code(kind: str, code: str, size: int) -> Row:
    path, seconds = command(kind, size)
    line = sys.executable, "-c", code, path
    return {"seconds": seconds, "peer_seconds": quickest(lambda: output_of(*line))}


@dataclass
class Case:
    """A row of a table. `measure` takes a size, and if `is_apart`, the peers' `python`."""

    work: str
    peer: str
    measure: Callable[..., Row]
    unit: str
    sizes: tuple[int, ...]
    is_apart: bool = False


SMALL_GRAPH = 2000
NODES = "nodes", (SMALL_GRAPH, 100_000)
EDGE_LISTS, NETWORKS = ("edges", (10_000, 5_000_000)), ("edges", (3000, 300_000))
GRAPHS, COMMAND_EDGES = ("graphs", (1000, 20_000)), ("edges", (2000, 50_000))
FIT_ALONE = "import sys, bayes_topo_cl as b; b.VGCL(random_state=0).fit_transform(b.io.read_nodes(sys.argv[1]).data)"
IMPORTS = "import torch, sklearn.base, pandas"
# fmt: off
TABLES = {
    "python": [
        Case("Read edges, numbered", "pandas", read_nodes, *EDGE_LISTS),
        Case("Read edges, named", "pandas", partial(read_nodes, prefix="user"), "edges", (10_000, 2_000_000)),
        Case("Read flows", "pandas", read_flows, "rows", (10_000, 1_000_000)),
        Case("Read tracks", "pandas, H3", read_tracks, "tracks", (100, 5000)),
        Case("Read graphs", "pandas, PyG", read_graphs, *GRAPHS),
        Case("Embed nodes", "ProNE", embed_nodes, *NODES, True),
        Case("Groups", "scikit-learn's k-means", groups, *NODES),
        Case("Neighbours", "scikit-learn's neighbours", neighbours, *NODES),
        Case("Missing links", "scikit-learn's neighbours", links, *NODES),
        Case("Decompose 20 flows, mesh", "SciPy's splu", partial(decompose, mesh_edges), *NETWORKS),
        Case("Decompose 20 flows, roads", "SciPy's splu", partial(decompose, road_edges), *NETWORKS),
        Case("Impute a flow", "least divergence, by SciPy", impute, "edges", (3000, 100_000)),
        Case("Embed flows, then certainty", "decomposing each, by SciPy", embed_flows, "flows", (400, 10_000)),
        Case("Classify graphs", "GraKeL's WL kernel, SVM", classify_graphs, *GRAPHS, True),
        Case("Classify graphs", "our own WL counts, SVM", classify_graphs, *GRAPHS),
        Case("Classify molecules", "Morgan counts, forest", classify_molecules, "molecules", (1000, 10_000)),
        Case("Write embeddings as CSV", "DuckDB", write, "nodes", (1000, 30_000)),
        Case("Save a model", "pickle", save, *NODES),
        Case("Load a model", "pickle", load, *NODES),
    ],
    "commands": [
        Case("btcl nodes", "pandas, ProNE, scikit-learn", partial(against_script, "nodes", "nodes_script"), *COMMAND_EDGES, True),
        Case("btcl flows", "pandas, NetworkX, SciPy", partial(against_script, "flows", "flows_script"), "edges", (500, 50_000)),
        Case("btcl tracks", "pandas, H3, scikit-learn", partial(against_script, "tracks", "tracks_script"), "tracks", (100, 2000)),
        Case("btcl graphs", "RDKit, scikit-learn", partial(against_script, "graphs", "molecules_script"), "molecules", (200, 5000)),
    ],
    "costs": [
        Case("All answers", "the fit", all_answers, *NODES),
        Case("btcl nodes", "its imports, reading and fit_transform", partial(against_code, "nodes", FIT_ALONE), *COMMAND_EDGES),
        Case("btcl flows", IMPORTS, partial(against_code, "flows", IMPORTS), "edges", (500, 50_000)),
    ],
}
# fmt: on


def planned(python: str | None) -> list[tuple[Row, Callable[[], Row] | None]]:
    """What identifies each stored row, and how to measure it if that is possible."""

    def bound(measure: Callable[..., Row], first: Any, is_apart: bool) -> Any:
        if is_apart:
            return python and partial(measure, first, python=python)
        return partial(measure, first)

    rows = [
        (
            {
                "table": table,
                "work": c.work,
                "peer": c.peer,
                "size": size,
                "unit": c.unit,
            },
            bound(c.measure, size, c.is_apart),
        )
        for table, cases in TABLES.items()
        for c in cases
        for size in c.sizes
    ]
    return rows + [
        (
            {"table": "blogcatalog", "work": name},
            bound(blogcatalog, name, name != "VGCL()"),
        )
        for name in ("VGCL()", "ProNE", "Cleora")
    ]


def run(python: str | None, words: list[str]) -> int:
    """Measure the rows that are not stored, and return how many failed."""
    machine, n_failed = {"threads": torch.get_num_threads()}, 0
    for row, measure in planned(python):
        name = ", ".join(map(str, row.values()))
        if words and not any(word in name for word in words):
            continue
        if not measure:
            print(f"Passed over, for want of --peers: {name}")
            continue
        try:
            harness.record("speed", row, lambda m=measure: m() | machine)
        except Exception:
            print(f"FAILED: {name}\n{traceback.format_exc()}", flush=True)
            n_failed += 1
    SCRATCH.cleanup()
    return n_failed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--peers", metavar="PYTHON")
    parser.add_argument("words", nargs="*")
    options = parser.parse_args()
    harness.use_every_core()
    sys.exit(harness.isolated(run, options.peers, options.words)[0] > 0)
