"""The default for whole graphs, with one ingredient changed at a time.

Usage: python benchmarks/graph_ablation.py [DATASET ...]

The probe is cheaper than the protocol's: an RBF SVM with C = 3, on five folds. These
runs served to choose the recipe, so their seeds are not those of the reported results.
"""

import sys
from contextlib import nullcontext
from functools import partial
from unittest.mock import patch

import harness
import numpy as np
from graph_accuracy import collection
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.svm import SVC

import bayes_topo_cl as btcl
from bayes_topo_cl.graphs import features as census
from bayes_topo_cl.graphs.batches import CountMatrix
from bayes_topo_cl.graphs.default import SHARES, GraphFeatures
from bayes_topo_cl.graphs.views import VIEWS

SEEDS = (100, 101, 102)
DATASETS = (
    "mutag",
    "proteins",
    "imdb-binary",
    "nci1",
    "planted-motif",
    "smooth-signal",
)


def no_edge_colours(graphs, n_triangles, count=census.edge_pattern_counts):
    found, colours = count(graphs, n_triangles)
    return CountMatrix(*(part[:0] for part in found[:3]), found.shape), colours


PARAMETERS = {
    "default": {},
    "untrained": {"epochs": 0},
    "point weights": {"posterior": "point"},
    **{f"no {name}": {"factors": tuple(SHARES.keys() - {name})} for name in SHARES},
    "the paper's views": {"views": VIEWS, "view_rate": 0.2},
    "64 components": {"n_components": 64},
}
PATCHES = {
    "no edge colours": patch.object(census, "edge_pattern_counts", no_edge_colours),
    "no vocabulary": patch.object(census.WLCounts, "fit", lambda self, graphs: None),
    "no balancing": patch.object(GraphFeatures, "balance", lambda self: None),
}


def accuracy(name, variant, seed):
    graphs = collection(name, seed)
    y = [int(graph.y) for graph in graphs]
    model = btcl.DGCL(random_state=seed, **PARAMETERS.get(variant, {}))
    with PATCHES.get(variant, nullcontext()):
        z = model.fit_transform(graphs)
    kernel = rbf_kernel(z, gamma=1 / (z.shape[1] * z.var())).astype(float)
    folds = StratifiedKFold(5, shuffle=True, random_state=seed)
    scores = cross_val_score(SVC(C=3, kernel="precomputed"), kernel, y, cv=folds)
    return {"accuracy": np.mean(scores)}


if __name__ == "__main__":
    for name in sys.argv[1:] or DATASETS:
        for variant in (*PARAMETERS, *PATCHES):
            if variant == "no measurements" and name != "smooth-signal":
                continue
            for seed in SEEDS:
                case = {"dataset": name, "method": variant, "seed": seed}
                harness.record(
                    "graph_ablation", case, partial(accuracy, name, variant, seed)
                )
