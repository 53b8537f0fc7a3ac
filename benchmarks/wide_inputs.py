"""Generated inputs for wide.py: three sizes of each kind, then shapes that nothing is tuned to."""

from functools import partial

import hodge
import numpy as np
import pandas as pd
import scipy.sparse as sp

N_CLASSES = 5


def nodes(n, n_features=32, hubs=0, sparse=False):
    """Five communities with five edges a node: edges, features and classes."""
    rng = np.random.default_rng(0)
    y, source = np.arange(n) % N_CLASSES, np.repeat(np.arange(n), 5)
    target = rng.integers(n, size=len(source))
    target += (source - target) % N_CLASSES * (rng.random(len(source)) < 0.8)
    spokes = np.repeat(np.arange(hubs), n), np.tile(np.arange(n), hubs)
    edges = pd.DataFrame(
        {"source": np.r_[source, spokes[0]], "target": np.r_[target % n, spokes[1]]}
    )
    if sparse:
        x = sp.random_array((n, n_features), density=50 / n_features, rng=rng).tocsr()
    else:
        x = rng.normal(size=(n, n_features))
        x += 0.3 * rng.normal(size=(N_CLASSES, n_features))[y]
    return edges, x.astype(np.float32) if n_features else None, y


def mesh(n_points):
    return hodge.SimplicialComplex.from_triangles(hodge.mesh(n_points))


def flows(network, size, n_flows):
    """Noise around five patterns, on a tenth of the edges: rows and classes."""
    rng, edges = np.random.default_rng(0), network(size).edge_nodes
    y = np.arange(n_flows) % N_CLASSES
    sample, edge = np.nonzero(rng.random((n_flows, len(edges))) < 0.1)
    patterns = rng.normal(size=(N_CLASSES, len(edges)))
    value = patterns[y[sample], edge] + rng.normal(size=len(edge))
    rows = pd.DataFrame(edges[edge], columns=["source", "target"])
    return rows.assign(sample=sample, value=value.round(3)), y


def graphs(n_graphs, size):
    """Trees with a few more edges, and seven kinds of node: edges, nodes and classes."""
    rng, y = np.random.default_rng(0), np.arange(n_graphs) % N_CLASSES
    graph, node = np.divmod(np.arange(n_graphs * size), size)
    owner = np.r_[graph, graph[rng.random(len(graph)) < 0.05 * y[graph]]]
    source = np.r_[node, rng.integers(size, size=len(owner) - len(node))]
    target = (source * rng.random(len(source))).astype(int)
    edges = pd.DataFrame({"graph": owner, "source": source, "target": target})
    kinds = rng.choice(list("CNOSPFI"), len(node))
    return edges, pd.DataFrame({"graph": graph, "node": node, "kind": kinds}), y


def tracks(n_tracks):
    """Drifting walks of 100 positions in a square of two degrees."""
    rng = np.random.default_rng(0)
    steps = rng.normal(0, 0.01, (n_tracks, 100, 2)) + rng.normal(
        0, 0.005, (n_tracks, 1, 2)
    )
    places = rng.uniform(50, 52, (n_tracks, 1, 2)) + steps.cumsum(1)
    track, minute = np.divmod(np.arange(100 * n_tracks), 100)
    time = pd.Timestamp("2024-03-01") + pd.to_timedelta(7 * track + minute, "min")
    rows = pd.DataFrame(places.reshape(-1, 2).round(5), columns=["lat", "lon"])
    return (rows.assign(track=track, time=time),)


SIZES = ("small", "usual", "ten times")
INPUTS = {
    "nodes": {
        "small": partial(nodes, 300),
        "usual": partial(nodes, 3000),
        "ten times": partial(nodes, 30_000),
        "hubs": partial(nodes, 3000, hubs=10),
        "1,024 dense features": partial(nodes, 3000, 1024),
        "100,000 sparse features": partial(nodes, 3000, 100_000, sparse=True),
        "no features": partial(nodes, 3000, 0),
    },
    "flows": {
        "small": partial(flows, mesh, 100, 200),
        "usual": partial(flows, mesh, 1000, 200),
        "ten times": partial(flows, mesh, 10_000, 200),
        "non-planar cliques": partial(flows, hodge.social, 500, 200),
        "roads with 2,000 holes": partial(flows, hodge.roads, 6000, 200),
    },
    "graphs": {
        "small": partial(graphs, 100, 20),
        "usual": partial(graphs, 1000, 20),
        "ten times": partial(graphs, 10_000, 20),
        "many tiny": partial(graphs, 10_000, 3),
        "a few huge": partial(graphs, 10, 5000),
    },
    "tracks": {
        "small": partial(tracks, 50),
        "usual": partial(tracks, 500),
        "ten times": partial(tracks, 5000),
    },
}
