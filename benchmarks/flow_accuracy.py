"""Accuracy of the default flow learner, its baselines and its ablation. Needs BTCL_DATA.

    python benchmarks/flow_accuracy.py

A seed draws the map, the flows, the model and the splits. Recipes were chosen on
other maps and splits than these.
"""

import time
from dataclasses import replace
from functools import cache, partial
from itertools import product

import harness
import numpy as np
from flow_scale import trips
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import normalize
from sklearn.svm import SVC

import bayes_topo_cl as btcl
from bayes_topo_cl.baselines import flows as baselines
from bayes_topo_cl.evaluation import flow_accuracy
from bayes_topo_cl.flows import default as defaults
from bayes_topo_cl.flows import descriptors
from bayes_topo_cl.sources import flow_tasks
from bayes_topo_cl.sources.flows import FlowDataset, holed_map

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


def destinations(random_state, n_points=1000):
    """Trips from anywhere to eight hubs: the class lies in where a path ends."""
    rng, corners = np.random.default_rng(random_state), (0.15, 0.45, 0.75)
    holes = [(x, y, x + 0.1, y + 0.1) for x in corners for y in corners]
    sc = holed_map(n_points, holes, rng)
    flows, labels = trips(sc, 600, rng)
    return FlowDataset(sc, flows.toarray(), labels)


# Each task's source, its numbers of labels, and its number of splits.
TASKS = {
    "drifters": (lambda random_state: btcl.datasets.load("drifters"), (160, 10), 16),
    "routes": (flow_tasks.routes, (60,), 8),
    "eddies": (flow_tasks.eddies, (50,), 8),
    "sources and sinks": (flow_tasks.sources_and_sinks, (50,), 8),
    "eddies with gaps": (eddies_with_gaps, (50,), 8),
    "destinations": (destinations, (80,), 8),
    "patterns": (patterns, (40,), 8),
}
HARDER = "routes", "eddies", "sources and sinks"


@cache
def load(task, seed):
    return TASKS[task][0](random_state=seed)


def run(task, method, seed, embed, which=slice(None)):
    """`embed(data, seed)` gives the embeddings, or a pair for training and test rows."""

    def measure():
        data, (_, counts, n_splits) = load(task, seed), TASKS[task]
        z = embed(data, seed)
        z, z_test = z if isinstance(z, tuple) else (z, None)
        scores = {
            n: flow_accuracy(z, data.labels, n, n_splits, seed, z_test).mean
            for n in counts[which]
        }
        return {"accuracy": scores, "splits": n_splits}

    case = {"task": task, "method": method, "seed": seed}
    harness.record("flow_accuracy", case, measure)


def scl(data, seed, learner=btcl.SCL, **options):
    return learner(random_state=seed, **options).fit_transform(data)


def reoriented(data, seed):
    model, sc = btcl.SCL(random_state=seed), data.complex
    signs = np.random.default_rng(seed).choice([-1, 1], sc.n_edges)
    z = model.fit_transform(data)
    return z, model.transform(data.flows * signs, complex=sc.reoriented(signs))


def descriptor_alone(data, seed):
    model = btcl.SCL(epochs=0, random_state=seed).fit(data)
    return normalize(model.embed(data).items.values)


def untrained_baseline(data, seed, method, filled=False, **options):
    sc, x = data.complex, data.flows
    if filled:
        weights = descriptors.gap_weights(sc, x[:32], data.observed[:32])
        x = descriptors.fill_gaps(sc, x, data.observed, *weights)
    return method(sc, x, **options)


def metric_alone(data, seed):
    model = btcl.SCL(epochs=0, random_state=seed).fit(data)
    values = (
        model.embed(data).items.values @ model.network_.views.second.metric
    ).numpy()
    return values / values.var(axis=0).sum() ** 0.5


def nearly_all_labels(task, seed):
    """What is left to gain: the best of three inputs for an RBF SVM, in ten folds."""
    data = load(task, seed)
    inputs = baselines.raw, partial(baselines.hodge_coordinates, kinds="harmonic")
    zs = [f(data.complex, data.flows) for f in inputs] + [scl(data, seed)]
    score = max(cross_val_score(SVC(C=10), z, data.labels, cv=10).mean() for z in zs)
    return {"accuracy": {9 * len(data.labels) // 10: score}}


def default():
    hodge = partial(untrained_baseline, method=baselines.hodge_coordinates)
    for seed in SEEDS:
        for task in TASKS:
            methods = {
                "SCL()": scl,
                "SCL(epochs=0)": partial(scl, epochs=0),
                "raw": partial(untrained_baseline, method=baselines.raw),
                "PCA": partial(untrained_baseline, method=baselines.pca),
                "gradient modes": partial(hodge, kinds="gradient", n_modes=16),
                "curl modes": partial(hodge, kinds="curl", n_modes=16),
            }
            if load(task, seed).complex.betti()[1]:
                methods["harmonic"] = partial(hodge, kinds="harmonic")
            if task == "routes":
                methods["harmonic, filled"] = partial(methods["harmonic"], filled=True)
            if task == "eddies with gaps":
                methods["curl modes, filled"] = partial(
                    methods["curl modes"], filled=True
                )
            if task == "drifters":
                methods["SCL(), test edges reoriented"] = reoriented
            if task == "destinations":
                methods['SCL(keep="gradient")'] = partial(scl, keep="gradient")
            if task in HARDER:
                methods["descriptor alone"] = descriptor_alone
                methods["metric alone"] = metric_alone
            for method, embed in methods.items():
                run(task, method, seed, embed)
        case = {"task": "routes", "method": "nearly all labels", "seed": seed}
        harness.record(
            "flow_accuracy", case, partial(nearly_all_labels, "routes", seed)
        )


class PlainNeighbours(btcl.SCL):
    def make_network(self, adapter, width_of):
        network = super().make_network(adapter, width_of)
        network.views.second.rounds = 0
        return network


class Unmerged(btcl.SCL):
    def make_descriptor(self, sc, flows, kept, scales):
        return super().make_descriptor(sc, flows, kept, (scales[0], 0))


def swapped(**steps):
    """The default, with some steps of its descriptor replaced."""

    class Swapped(btcl.SCL):
        def make_descriptor(self, sc, flows, kept, scales):
            options = {"scales": scales} | steps
            return defaults.Descriptor.fit(
                sc, flows, kept, self.n_references, **options
            )

    return partial(scl, learner=Swapped)


def ablation():
    weigh = defaults.weigh

    def weigh_without(word):
        def kept(blocks, *rest):
            some = {n: b for n, b in blocks.items() if word not in n}
            return dict.fromkeys(blocks, 0.0) | weigh(some, *rest)

        return swapped(weigh=kept)

    def by_own_evidence(blocks, surrogates, bonus):
        """Under another name, the gradient's block is weighed like any other."""
        renamed = (
            {(n.kind, n.part.replace("gradient", "other")): b for n, b in each.items()}
            for each in (blocks, surrogates)
        )
        return dict(zip(blocks, weigh(*renamed, bonus).values(), strict=True))

    routes, eddies, sources = HARDER
    removals = {
        "point weights": (partial(scl, posterior="point"), HARDER),
        "no evidence weights": (
            swapped(weigh=lambda blocks, _, bonus: weigh(blocks, blocks, bonus)),
            HARDER,
        ),
        "no harmonic bonus": (
            swapped(weigh=lambda blocks, surrogates, _: weigh(blocks, surrogates, 1.0)),
            ["drifters", routes],
        ),
        "no floor for end points": (
            swapped(weigh=by_own_evidence),
            [routes, "destinations"],
        ),
        "no references": (partial(scl, n_references=0), ["drifters", routes]),
        "no pooled blocks": (weigh_without("what"), [eddies, sources]),
        "no whole-flow block": (weigh_without("flow"), ["patterns"]),
        "no shrinkage": (
            swapped(references=descriptors.leading_directions),
            ["patterns", routes],
        ),
        "one scale": (
            swapped(scales=(1, 0)),
            [eddies, sources],
        ),
        "gaps read as zeros": (
            lambda data, seed: scl(replace(data, observed=None), seed),
            [routes, "eddies with gaps"],
        ),
        "no neighbour metric": (
            partial(scl, learner=PlainNeighbours),
            [routes, sources],
        ),
        "walks of one step": (partial(scl, walk_length=1), [routes, sources]),
        "no fixed half": (
            lambda *case: normalize(scl(*case)[:, :64]),
            [routes, "destinations"],
        ),
    }
    for seed in SEEDS:
        for method, (embed, tasks) in removals.items():
            for task in tasks:
                run(task, method, seed, embed, slice(-1, None))


def merging():
    """Maps of about 5,000 nodes, smoothed on merged cells and on the original ones."""
    larger = {
        "eddies": partial(flow_tasks.eddies, 200, side=70),
        "sources and sinks": partial(flow_tasks.sources_and_sinks, 200, side=70),
        "destinations": partial(destinations, n_points=5500),
    }

    def measure(task, seed):
        data, row = larger[task](random_state=seed), {}
        for name, learner in ("merged", btcl.SCL), ("plain", Unmerged):
            model = learner(random_state=seed).fit(data)
            start, z = time.process_time(), model.transform(data)
            row[f"{name}_seconds"] = time.process_time() - start
            row[name] = flow_accuracy(z, data.labels, TASKS[task][1][0], 8, seed).mean
        return row

    for seed, task in product(SEEDS, larger):
        case = {"task": task, "seed": seed}
        harness.record("flow_merging", case, partial(measure, task, seed))


if __name__ == "__main__":
    default()
    ablation()
    merging()
