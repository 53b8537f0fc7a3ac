"""Accuracy of the flow learners and their baselines. Needs BTCL_DATA.

    python benchmarks/flow_accuracy.py published default ablation variants supervised lifted

A seed draws the map, the flows, the model and the splits. Recipes were chosen on
other maps and splits than these.
"""

import os
import sys
import time
from contextlib import nullcontext
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from unittest.mock import patch

import harness
import numpy as np
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.preprocessing import normalize

import bayes_topo_cl as btcl
from bayes_topo_cl.baselines import flows as baselines
from bayes_topo_cl.estimators.scl import VARIANTS
from bayes_topo_cl.evaluation import flow_accuracy
from bayes_topo_cl.simplicial import defaults, descriptors
from bayes_topo_cl.sources import flow_tasks
from bayes_topo_cl.sources.flows import (
    FlowDataset,
    holed_map,
    ocean_drifters,
    two_hole_trajectories,
)

SEEDS = 11, 12, 13


def eddies_with_gaps(random_state):
    data = flow_tasks.eddies(random_state=random_state)
    observed = np.random.default_rng(random_state).random(data.flows.shape) > 0.3
    return replace(data, flows=data.flows * observed, observed=observed)


def patterns(random_state):
    """Four faint fixed patterns in white noise: nothing topological about it."""
    rng, labels = np.random.default_rng(random_state), np.arange(200) % 4
    sc = holed_map(random_state=rng)
    means = 0.2 * rng.normal(size=(4, sc.n_edges))
    return FlowDataset(sc, rng.normal(means[labels]), labels)


def drifters(random_state):
    return ocean_drifters(Path(os.environ["BTCL_DATA"], "ocean", "dataBuoys.jld2"))


# Each task's source, its numbers of labels, and its number of splits.
TASKS = {
    "drifters": (drifters, (160, 10), 16),
    "trajectories": (two_hole_trajectories, (200, 10), 16),
    "routes": (flow_tasks.routes, (60,), 8),
    "eddies": (flow_tasks.eddies, (50,), 8),
    "sources and sinks": (flow_tasks.sources_and_sinks, (50,), 8),
    "eddies with gaps": (eddies_with_gaps, (50,), 8),
    "patterns": (patterns, (40,), 8),
}
MAIN = list(TASKS)[:5]


@cache
def load(task, seed):
    return TASKS[task][0](random_state=seed)


def run(task, method, seed, embed, which=slice(None)):
    """`embed(data, seed)` gives the embeddings, or a pair for training and test rows."""

    def measure():
        data, (_, counts, n_splits) = load(task, seed), TASKS[task]
        start = time.process_time()
        z = embed(data, seed)
        seconds = time.process_time() - start
        z, z_test = z if isinstance(z, tuple) else (z, None)
        scores = {
            n: flow_accuracy(z, data.labels, n, n_splits, seed, z_test).mean
            for n in counts[which]
        }
        return {"accuracy": scores, "splits": n_splits, "seconds": seconds}

    case = {"task": task, "method": method, "seed": seed}
    harness.record("flow_accuracy", case, measure)


def scl(data, seed, context=nullcontext, **options):
    with context():
        return btcl.SCL(random_state=seed, **options).fit_transform(data)


def reoriented(data, seed):
    model, sc = btcl.SCL(random_state=seed), data.complex
    signs = np.random.default_rng(seed).choice([-1, 1], sc.n_edges)
    z = model.fit_transform(data)
    return z, model.transform(data.flows * signs, complex=sc.reoriented(signs))


def descriptor_alone(data, seed):
    model = btcl.SCL(epochs=0, random_state=seed).fit(data)
    return normalize(model._prepare(data).values)


def untrained_baseline(data, seed, method, filled=False, **options):
    sc, x = data.complex, data.flows
    if filled:
        weights = descriptors.gap_weights(sc, x[:32], data.observed[:32])
        x = descriptors.fill_gaps(sc, x, data.observed, *weights)
    return method(sc, x, **options)


def default():
    hodge = partial(untrained_baseline, method=baselines.hodge_coordinates)
    for seed in SEEDS:
        for task in MAIN:
            methods = {
                "SCL()": scl,
                "SCL(epochs=0)": partial(scl, epochs=0),
                "descriptor alone": descriptor_alone,
                "raw": partial(untrained_baseline, method=baselines.raw),
                "PCA": partial(untrained_baseline, method=baselines.pca),
                "gradient modes": partial(hodge, kinds="gradient", n_modes=16),
                "curl modes": partial(hodge, kinds="curl", n_modes=16),
            }
            if load(task, seed).complex.betti()[1]:
                methods["harmonic"] = partial(hodge, kinds="harmonic")
            if task == "routes":
                methods["harmonic, filled"] = partial(methods["harmonic"], filled=True)
            if task == "drifters":
                methods["SCL(), test edges reoriented"] = reoriented
            for method, embed in methods.items():
                run(task, method, seed, embed)


def ablation():
    weigh, edge_references = defaults.weigh, defaults._edge_references

    def patched(module, name, value):
        return partial(scl, context=lambda: patch.object(module, name, value))

    def weigh_without(prefix):
        def kept(blocks, *rest):
            some = {n: b for n, b in blocks.items() if not n.startswith(prefix)}
            return dict.fromkeys(blocks, 0.0) | weigh(some, *rest)

        return patched(defaults, "weigh", kept)

    def no_bonus(*arguments):
        return edge_references(*arguments)[0], 1.0

    few = "drifters", "routes", "eddies", "sources and sinks"
    removals = {
        "SCL()": (scl, ["eddies with gaps", "patterns"]),
        "point weights": (partial(scl, posterior="point"), few),
        "no evidence weights": (patched(defaults, "looseness", lambda _: 1.0), few),
        "no harmonic bonus": (patched(defaults, "_edge_references", no_bonus), few[:2]),
        "no references": (partial(scl, n_references=0), few),
        "no pooled blocks": (weigh_without("what"), few),
        "no whole-flow block": (weigh_without("where flow"), ["patterns"]),
        "no shrinkage": (
            patched(defaults, "references", descriptors.leading_directions),
            ["patterns", "sources and sinks"],
        ),
        "one scale": (patched(defaults, "count_scales", lambda _: 1), few[2:]),
        "no coherent signs": (
            patched(descriptors, "coherent_signs", lambda sc: np.ones(sc.n_triangles)),
            ["eddies"],
        ),
        "gaps read as zeros": (
            lambda data, seed: scl(replace(data, observed=None), seed),
            ["routes", "eddies with gaps"],
        ),
        "walks of one step": (partial(scl, walk_length=1), few),
        "no fixed half": (lambda *case: normalize(scl(*case)[:, :64]), few),
    }
    for seed in SEEDS:
        for method, (embed, tasks) in removals.items():
            for task in tasks:
                run(task, method, seed, embed, slice(-1, None))


def thesis(data, seed, variant="SSCL_Spec", **options):
    model = btcl.SCL.published(variant=variant, random_state=seed, **options)
    return model.fit_transform(data)


def published():
    for seed in SEEDS:
        for task in MAIN[:2]:
            run(task, "SSCL_Spec", seed, thesis, slice(1))
            run(task, "SCNN untrained", seed, partial(thesis, epochs=0), slice(1))


def variants():
    for task, seeds in ("drifters", SEEDS[:2]), ("trajectories", SEEDS[:1]):
        for seed in seeds:
            for name in VARIANTS:
                run(task, name, seed, partial(thesis, variant=name), slice(1))


def supervised():
    """One training for each split, so there are few splits."""

    def measure(task, seed):
        data, n = load(task, seed), TASKS[task][1][0]
        y = data.labels.copy()
        shuffle = StratifiedShuffleSplit(1, train_size=n, random_state=seed)
        _, test = next(shuffle.split(y, y))
        y[test] = -1
        found = baselines.supervised_scnn(
            data.complex, data.flows, y, random_state=seed
        )
        return {"accuracy": {n: np.mean((found == data.labels)[test])}, "splits": 1}

    for seed in SEEDS:
        for task in MAIN[:2]:
            case = {"task": task, "method": "supervised SCNN", "seed": seed}
            harness.record("flow_accuracy", case, partial(measure, task, seed))


def lifted():
    def measure(name, method):
        graphs = btcl.datasets.load(name)
        if method == "mean node features":
            z = np.stack([graph.x.mean(0) for graph in graphs])
        else:
            epochs = 0 if method == "untrained" else 20
            z = baselines.lifted_scl(graphs, epochs=epochs, random_state=SEEDS[0])
        y = [int(graph.y) for graph in graphs]
        return {"accuracy": flow_accuracy(z, y, 0.1, 8, SEEDS[0]).mean}

    for name in "PROTEINS", "MSRC_21":
        for method in "mean node features", "untrained", "trained":
            case = {"dataset": name, "method": method}
            harness.record("flow_lifting", case, partial(measure, name, method))


if __name__ == "__main__":
    for experiment in sys.argv[1:]:
        globals()[experiment]()
