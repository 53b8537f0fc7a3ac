"""`SCL()` on up to 10,000 sparse trajectories over 100,000 edges.

python benchmarks/flow_scale.py

A trip is a shortest path, under random travel times, from anywhere to a place near
one of eight hubs. Its class is the hub.
"""

import time
from functools import partial

import harness
import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import dijkstra
from sklearn.preprocessing import normalize

import bayes_topo_cl as btcl
from bayes_topo_cl.evaluation import flow_accuracy
from bayes_topo_cl.sources.flows import holed_map

CORNERS = np.linspace(0.1, 0.85, 6)
HOLES = [(x, y, x + 0.05, y + 0.05) for x in CORNERS for y in CORNERS]


def roads(rng):
    """A mesh's edges with no triangles, so that every block is a hole."""
    return btcl.SimplicialComplex(holed_map(33_600, [], rng).edge_nodes)


def tangle(rng):
    """Random links have no small separators: a factorisation would fill in."""
    tails, heads = np.repeat(np.arange(25_000), 4), rng.integers(25_000, size=100_000)
    pairs = np.unique(np.sort(np.c_[tails, heads][tails != heads]), axis=0)
    return btcl.SimplicialComplex(pairs, "cliques")


SHAPES = {
    "mesh with 36 holes": lambda rng: holed_map(36_600, HOLES, rng),
    "roads": roads,
    "random links": tangle,
}


def trips(sc, n_trips, rng):
    hubs, paths, labels = rng.choice(sc.n_nodes, 8, replace=False), [], []
    for group in range(40):
        times = rng.lognormal(0, 0.5, sc.n_edges)
        links = sp.csr_array((times, tuple(sc.edge_nodes.T)), (sc.n_nodes,) * 2)
        nearby = dijkstra(links, False, hubs[group % 8], unweighted=True, limit=1)
        goal = rng.choice(np.flatnonzero(np.isfinite(nearby)))
        toward = dijkstra(links, False, goal, return_predecessors=True)[1].tolist()
        for start in rng.integers(sc.n_nodes, size=n_trips // 40):
            paths.append(path := [start])
            labels.append(group % 8)
            while path[-1] != goal:
                path.append(toward[path[-1]])
    return sc.paths_to_flows(paths, sparse=True), np.array(labels)


def measure(shape, n_flows):
    rng = np.random.default_rng(0)
    sc = SHAPES[shape](rng)
    flows, labels = trips(sc, n_flows, rng)
    model, row, found = btcl.SCL(sc, random_state=0), {}, {}
    for step in "fit", "transform", "certainty":
        start = time.process_time()
        found[step] = getattr(model, step)(flows)
        row[f"{step}_seconds"] = time.process_time() - start
    assert np.isfinite(found["certainty"]).all()
    harmonic = sc.decompose(flows[:4]).harmonic.T
    some = rng.permutation(n_flows)[:1000]
    scored = partial(flow_accuracy, y=labels[some], n_train=80, n_splits=4)
    return row | {
        "edges": sc.n_edges,
        "holes": sc.betti()[1],
        "entries": flows.nnz,
        "solver": "direct" if sc.subspaces.gradient_solver.direct else "iterative",
        "residual": max(abs(B @ harmonic).max(initial=0) for B in (sc.B1, sc.B2.T)),
        "accuracy": scored(found["transform"][some]).mean,
        "raw_accuracy": scored(normalize(flows[some].astype(float))).mean,
    }


def isolated(*case):
    row, peak = harness.isolated(measure, *case)
    return row | {"peak_gb": peak}


if __name__ == "__main__":
    for shape, n_flows in [(next(iter(SHAPES)), 1000), *((s, 10_000) for s in SHAPES)]:
        case = {"shape": shape, "flows": n_flows}
        harness.record("scale_flows", case, partial(isolated, shape, n_flows))
