"""Accuracy on whole graphs, by the protocol of `evaluation.graph_accuracy`.

Usage: python benchmarks/graph_accuracy.py [DATASET ...]

A seed sets the model, the folds and, for a generated collection, the graphs. The
recipes were chosen on `DEVELOPMENT` with seeds from 100 up, and on nothing else.
"""

import sys
from functools import cache, partial

import harness
import numpy as np
import torch
from sklearn.datasets import load_digits
from torch_geometric.data import Data
from torch_geometric.utils import k_hop_subgraph

import bayes_topo_cl as btcl
from bayes_topo_cl.baselines.graphs import weisfeiler_lehman

SEEDS = (0, 1, 2)
GENERATED = ("planted-motif", "smooth-signal", "known-factors")
DEVELOPMENT = (
    "mutag",
    "proteins",
    "imdb-binary",
    "nci1",
    "ptc_mr",
    "msrc_21",
    *GENERATED[:2],
)
HELD_OUT = ("imdb-multi", "reddit-binary", GENERATED[2], "digits", "cora-egos")
MODELS = {
    "default": btcl.DGCL,
    "default, untrained": partial(btcl.DGCL, epochs=0),
    "published": btcl.DGCL.published,
    "published, untrained": partial(btcl.DGCL.published, epochs=0),
    "GraphCL": btcl.DGCL.graphcl,
}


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


@cache
def _load(name, **options):
    built = {"digits": digits, "cora-egos": cora_egos}
    graphs = (
        list(built[name]()) if name in built else btcl.datasets.load(name, **options)
    )
    return graphs, np.array([int(graph.y) for graph in graphs])


def collection(name, seed):
    return _load(name, random_state=seed) if name in GENERATED else _load(name)


def methods(name):
    """The network is run where it has targets, and NCI1's slow probe is spared."""
    if name in DEVELOPMENT[:3]:
        return ["Weisfeiler-Lehman", *MODELS]
    return ["Weisfeiler-Lehman", *list(MODELS)[: 1 if name == "nci1" else 2]]


def accuracy(name, method, seed):
    graphs, y = collection(name, seed)
    if method in MODELS:
        z = MODELS[method](random_state=seed).fit_transform(graphs)
    else:
        z = weisfeiler_lehman(graphs)
    return {"accuracy": btcl.evaluation.graph_accuracy(z, y, seed=seed).mean}


if __name__ == "__main__":
    for name in sys.argv[1:] or (*DEVELOPMENT, *HELD_OUT):
        for seed in SEEDS:
            for method in methods(name):
                case = {"dataset": name, "method": method, "seed": seed}
                harness.record(
                    "graph_accuracy", case, partial(accuracy, name, method, seed)
                )
