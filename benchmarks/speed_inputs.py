"""Generated tables of each kind, as a user would have them in files."""

import numpy as np
import pandas as pd

N_CLASSES = 5


def nodes(n: int) -> pd.DataFrame:
    """Five communities, and five edges a node."""
    rng, source = np.random.default_rng(0), np.repeat(np.arange(n), 5)
    target = rng.integers(n, size=len(source))
    target += (source - target) % N_CLASSES * (rng.random(len(source)) < 0.8)
    return pd.DataFrame({"source": source, "target": target % n})


def flows(edges: np.ndarray, n_flows: int) -> pd.DataFrame:
    """Noise around five patterns, on a tenth of the `edges`. A single flow is on all."""
    rng, y = np.random.default_rng(0), np.arange(n_flows) % N_CLASSES
    share = 0.1 if n_flows > 1 else 1
    sample, edge = np.nonzero(rng.random((n_flows, len(edges))) < share)
    patterns = rng.normal(size=(N_CLASSES, len(edges)))
    value = patterns[y[sample], edge] + rng.normal(size=len(edge))
    rows = pd.DataFrame(edges[edge], columns=["source", "target"])
    return rows.assign(sample=sample, value=value.round(3))


def graphs(n_graphs: int, size: int = 20) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Edges and nodes of trees with seven kinds of node. More edges come with each class."""
    rng, y = np.random.default_rng(0), np.arange(n_graphs) % N_CLASSES
    graph, node = np.divmod(np.arange(n_graphs * size), size)
    owner = np.r_[graph, graph[rng.random(len(graph)) < 0.05 * y[graph]]]
    source = np.r_[node, rng.integers(size, size=len(owner) - len(node))]
    target = (source * rng.random(len(source))).astype(int)
    edges = pd.DataFrame({"graph": owner, "source": source, "target": target})
    kinds = rng.choice(list("CNOSPFI"), len(node))
    return edges, pd.DataFrame({"graph": graph, "node": node, "kind": kinds})


def tracks(n_tracks: int) -> pd.DataFrame:
    """Drifting walks of 100 positions in a square of two degrees."""
    rng = np.random.default_rng(0)
    steps = rng.normal(0, 0.01, (n_tracks, 100, 2)) + rng.normal(
        0, 0.005, (n_tracks, 1, 2)
    )
    places = rng.uniform(50, 52, (n_tracks, 1, 2)) + steps.cumsum(1)
    track, minute = np.divmod(np.arange(100 * n_tracks), 100)
    time = pd.Timestamp("2024-03-01") + pd.to_timedelta(7 * track + minute, "min")
    rows = pd.DataFrame(places.reshape(-1, 2).round(5), columns=["lat", "lon"])
    return rows.assign(track=track, time=time)
