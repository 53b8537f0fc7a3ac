"""Time and peak memory of `fit_transform` on many small graphs, and on a few huge ones.

Usage: python benchmarks/graph_scale.py

The dataset makes each graph when it is asked for it, and that time is included.
"""

import time
from functools import partial

import harness
import numpy as np
import torch
from torch_geometric.data import Data, Dataset

import bayes_topo_cl as btcl

MODELS = {
    "default": btcl.DGCL,
    "default, 64 components": partial(btcl.DGCL, 64),
    "published, one epoch": partial(btcl.DGCL.published, epochs=1),
}
CASES = [
    ("default", 10_000, 25, 1.2),
    ("default", 100_000, 25, 1.2),
    ("default, 64 components", 10_000, 25, 1.2),
    ("default, 64 components", 100_000, 25, 1.2),
    ("published, one epoch", 100_000, 25, 1.2),
    ("default", 5, 25_000, 4),
    ("default", 5, 250_000, 4),
]


class Lazy(Dataset):
    """Random trees with extra edges and eight kinds of node. Odd ones grow hubs."""

    def __init__(self, n_graphs, n_nodes, edges_per_node):
        super().__init__()
        self.n_graphs, self.n_nodes = n_graphs, n_nodes
        self.n_extra, self.kinds = int(n_nodes * (edges_per_node - 1)), torch.eye(8)

    def len(self):
        return self.n_graphs

    def get(self, number):
        rng, n = np.random.default_rng(number), self.n_nodes
        children = np.arange(1, n)
        parents = (children * rng.random(n - 1) ** (1 + number % 2)).astype(int)
        edges = np.hstack(
            [[parents, children], rng.integers(n, size=(2, self.n_extra))]
        )
        return Data(self.kinds[rng.integers(8, size=n)], torch.from_numpy(edges))


def fit_transform(method, *shape):
    graphs, model = Lazy(*shape), MODELS[method](random_state=0)
    start = time.process_time()
    z = model.fit_transform(graphs)
    found = {"seconds": time.process_time() - start, "output_gb": z.nbytes / 1e9}
    if len(z) >= 1000:
        probe = btcl.evaluation.graph_accuracy(z[-1000:], np.arange(1000) % 2, 3)
        found["accuracy"] = probe.mean
    return found


def measure(*case):
    found, peak = harness.isolated(fit_transform, *case)
    return found | {"peak_gb": peak}


if __name__ == "__main__":
    for case in CASES:
        named = zip(("method", "graphs", "nodes", "edges_per_node"), case, strict=True)
        harness.record("scale_graphs", dict(named), partial(measure, *case))
