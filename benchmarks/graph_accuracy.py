"""The default against Weisfeiler-Lehman counts, on collections outside the TU set.

Usage: python benchmarks/graph_accuracy.py

The rows join those of `btcl reproduce dgcl`. A seed sets the model, the folds and,
for a generated collection, the graphs.
"""

from functools import cache

import harness
import torch
from sklearn.datasets import load_digits
from torch_geometric.data import Data
from torch_geometric.utils import k_hop_subgraph

import bayes_topo_cl as btcl
from bayes_topo_cl.reproduce.graphs import record_graphs
from bayes_topo_cl.reproduce.runs import Store

GENERATED = ("planted-motif", "smooth-signal", "known-factors")


def digits():
    """Lit pixels, joined to those that they touch; features: ink, row and column."""
    images, classes = (values[:500] for values in load_digits(return_X_y=True))
    for image, y in zip(torch.tensor(images).view(-1, 8, 8), classes, strict=True):
        places = (image > 4).nonzero().double()
        touching = torch.cdist(places, places, p=torch.inf) == 1
        x = torch.column_stack([image[image > 4], places])
        yield Data(x, touching.nonzero().T, y=y)


def cora_egos():
    """A paper and its neighbours, with 1,433 word features; the class is its topic."""
    cora = btcl.datasets.load("cora")
    for paper in range(0, cora.num_nodes, 6):
        nodes, edges, *_ = k_hop_subgraph(paper, 1, cora.edge_index, True)
        yield Data(cora.x[nodes], edges, y=cora.y[paper])


BUILT = {"digits": digits, "cora-egos": cora_egos}


@cache
def _fixed(name):
    return list(BUILT[name]()) if name in BUILT else btcl.datasets.load(name)


def collection(name, seed):
    if name in GENERATED:
        return btcl.datasets.load(name, random_state=seed)
    return _fixed(name)


if __name__ == "__main__":
    for name in (*GENERATED, *BUILT):
        for seed in range(3):
            graphs = collection(name, seed)
            for method in ("default", "default, untrained", "Weisfeiler-Lehman"):
                record_graphs(Store(harness.RESULTS), name, graphs, method, seed)
