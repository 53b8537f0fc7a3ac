"""The default for whole graphs, with one ingredient changed at a time.

Usage: python benchmarks/graph_ablation.py [DATASET ...]

The probe is cheaper than the protocol's: an RBF SVM with C = 3, on five folds. These
runs served to choose the recipe, so their seeds are not those of the reported results.
"""

import sys
from functools import partial

import harness
import numpy as np
import torch
from graph_accuracy import collection
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.svm import SVC

import bayes_topo_cl as btcl
from bayes_topo_cl.graphs.default import SHARES, GraphFeatures
from bayes_topo_cl.graphs.features import Columns, WLCounts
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


class NoEdgeColours(WLCounts):
    def counts(self, graphs):
        return super().counts(graphs)[:1]


class NoVocabulary(WLCounts):
    def fit(self, graphs):
        pass


class Unbalanced(GraphFeatures):
    def balance(self):
        pass


def swapped(features=GraphFeatures, patterns=WLCounts):
    """The default learner, with another encoder or another part in it."""

    class Swapped(btcl.DGCL):
        def make_network(self, adapter, width_of):
            columns = [Columns(*each) for each in adapter.columns]
            with torch.random.fork_rng():
                encoder = features(*columns)
            width = encoder.parts["patterns"].width
            encoder.parts["patterns"] = patterns(width, self.n_layers, *columns)
            network = super().make_network(adapter, width_of)
            network.encoder, network.head = encoder, encoder.from_axes
            return network

    return Swapped


PARAMETERS = {
    "default": {},
    "untrained": {"epochs": 0},
    "point weights": {"posterior": "point"},
    **{f"no {name}": {"factors": tuple(SHARES.keys() - {name})} for name in SHARES},
    "the paper's views": {"views": VIEWS, "view_rate": 0.2},
    "64 components": {"n_components": 64},
}
PARTS = {
    "no edge colours": swapped(patterns=NoEdgeColours),
    "no vocabulary": swapped(patterns=NoVocabulary),
    "no balancing": swapped(features=Unbalanced),
}


def accuracy(name, variant, seed):
    graphs = collection(name, seed)
    y = [int(graph.y) for graph in graphs]
    learner = PARTS.get(variant, btcl.DGCL)
    z = learner(random_state=seed, **PARAMETERS.get(variant, {})).fit_transform(graphs)
    kernel = rbf_kernel(z, gamma=1 / (z.shape[1] * z.var())).astype(float)
    folds = StratifiedKFold(5, shuffle=True, random_state=seed)
    scores = cross_val_score(SVC(C=3, kernel="precomputed"), kernel, y, cv=folds)
    return {"accuracy": np.mean(scores)}


if __name__ == "__main__":
    for name in sys.argv[1:] or DATASETS:
        for variant in (*PARAMETERS, *PARTS):
            if variant == "no measurements" and name != "smooth-signal":
                continue
            for seed in SEEDS:
                case = {"dataset": name, "method": variant, "seed": seed}
                harness.record(
                    "graph_ablation", case, partial(accuracy, name, variant, seed)
                )
