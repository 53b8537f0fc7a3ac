"""Certainty, sets, suggested labels, novelty and the posteriors.

    python benchmarks/certainty.py [EXPERIMENT ...]    # needs BTCL_DATA or a network

Settings were chosen with seeds from 100 up. Everything here uses lower seeds.
"""

import sys
import time
from collections.abc import Callable
from functools import cache, partial
from itertools import product
from typing import Any

import harness
import numpy as np
import torch
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.preprocessing import normalize
from torch_geometric.data import Data

import bayes_topo_cl as btcl
from bayes_topo_cl.evaluation import (
    flow_accuracy,
    graph_accuracy,
    node_accuracy,
    node_split,
)
from bayes_topo_cl.uncertainty.conformal import Calibration, reliability
from bayes_topo_cl.uncertainty.scores import retention

Row = dict[str, Any]
CITATIONS = ("Cora", "CiteSeer", "PubMed")
BARE = ", no features"
NODES = (*CITATIONS, "Cora" + BARE, "CiteSeer" + BARE)
DRIFTERS, NOISE = "noisy drifters", 0.3
# The thesis's node model, trained with one weight draw a step and sampled negatives.
QUICK = {"weight_samples": 1, "negatives": 256}

load = cache(btcl.datasets.load)


def task(name: str, seed: int) -> tuple[Any, np.ndarray]:
    """The items and their classes. The seed draws the drifters' noise."""
    if name == DRIFTERS:
        flows = load("drifters").flows
        noise = np.random.default_rng(seed).normal(0, NOISE, flows.shape)
        return flows + noise, load("drifters").labels
    data = load(name.removesuffix(BARE))
    if name.endswith(BARE):
        data = Data(edge_index=data.edge_index, y=data.y, num_nodes=data.num_nodes)
    if name in NODES:
        return data, data.y.numpy()
    return data, np.array([int(graph.y) for graph in data])


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.process_time()
    return work(), time.process_time() - start


@cache
def fitted(name: str, seed: int, recipe: str = "default", **changes: Any) -> Any:
    """A fitted learner, and the CPU seconds that fitting took."""
    make: Any = btcl.VGCL if name in NODES else btcl.DGCL
    if name == DRIFTERS:
        make = partial(btcl.SCL, load("drifters").complex)
    if recipe == "published":
        make = partial(make.published, **(QUICK if name in CITATIONS else {}))
    if recipe == "untrained":
        make = partial(make, epochs=0)
    data, _ = task(name, seed)
    return timed(lambda: make(random_state=seed, **changes).fit(data))


def outcomes(name: str, z: np.ndarray, y: np.ndarray, seed: int) -> list[np.ndarray]:
    """The test items of all splits of the standard protocol, and which were right."""
    if name in NODES:
        found = node_accuracy(z, y, n_splits=3, seed=3 * seed)
    elif name == DRIFTERS:
        found = flow_accuracy(z, y, seed=seed)
    else:
        found = graph_accuracy(z, y, seed=seed)
    pairs = ((split.test, split.correct) for split in found.splits)
    return [np.concatenate(parts) for parts in zip(*pairs, strict=True)]


def named_clusters(z: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The margin of a classifier that is told the commonest true class in each of 16 clusters."""
    clusters = KMeans(16, n_init=1, random_state=0).fit(z[:4096]).predict(z)
    names = np.array([np.bincount(y[clusters == c]).argmax() for c in range(16)])
    scores = Ridge(0.002 * len(z)).fit(z, np.eye(y.max() + 1)[names[clusters]])
    return np.diff(np.sort(scores.predict(z))[:, -2:])[:, 0]


def rank(name: str, seed: int, recipe: str) -> Row:
    (data, y), (model, fit_seconds) = task(name, seed), fitted(name, seed, recipe)
    z = model.transform(data)
    test, right = outcomes(name, z, y, seed)
    jury, seconds = timed(lambda: model.certainty(data))
    e, margin = model.embed(data), model.fitted_.summary.margin
    scores = {"jury": jury, "mean alone": margin.certainty(torch.from_numpy(z)).numpy()}
    if recipe != "untrained":
        scores |= {"halves": e.certainty("halves")} | e.disagreement(50)
    scores["named clusters"] = named_clusters(normalize(z), y)
    curves = {method: retention(s[test], right) for method, s in scores.items()}
    consulted = np.random.default_rng(100).permutation(len(y))[: min(len(y) // 2, 4000)]
    fresh = ~np.isin(test, consulted)  # the score's design never saw these labels
    steps = np.arange(1, 21) * len(test) // 20 - 1
    return {
        "accuracy": right.mean(),
        "auroc": {method: curve.auroc for method, curve in curves.items()},
        "auroc_unconsulted": retention(jury[test][fresh], right[fresh]).auroc,
        "retention": {m: curve.accuracy[steps].round(4) for m, curve in curves.items()},
        "fit_seconds": fit_seconds,
        "certainty_seconds": seconds,
    }


def ranking() -> None:
    repeats = {"Cora": 3, "CiteSeer": 3, "PubMed": 1, DRIFTERS: 8, "PROTEINS": 2}
    others = "NCI1", "IMDB-BINARY", "MUTAG", "PTC_MR", "MSRC_21", "IMDB-MULTI"
    repeats |= dict.fromkeys(NODES[3:], 3)
    cases = [
        (name, seed, recipe)
        for name, count in repeats.items()
        for seed, recipe in product(range(count), ("default", "untrained"))
    ]
    cases += [(name, 0, "default") for name in others]
    cases += [(name, 0, "published") for name in ("Cora", "CiteSeer", "PROTEINS")]
    for name, seed, recipe in cases:
        case = {"dataset": name, "seed": seed, "recipe": recipe}
        harness.record("certainty_ranking", case, partial(rank, name, seed, recipe))


def label_split(name: str, n: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """A tenth of the nodes is labelled, or half of the flows or graphs."""
    if name in CITATIONS:
        train, _, test = node_split(n, seed)
        return train, test
    order = np.random.default_rng(seed).permutation(n)
    return order[: n // 2], order[n // 2 :]


def classifier_on(
    model: Any, data: Any, y: np.ndarray, rows: np.ndarray, holdout: bool = False
) -> Any:
    known = np.where(np.isin(np.arange(len(y)), rows), y, -1)
    return btcl.PosteriorClassifier(model, holdout=holdout).fit(data, known)


def judge_sets(sets: np.ndarray, y: np.ndarray) -> Row:
    return {"coverage": sets[np.arange(len(y)), y].mean(), "size": sets.sum(1).mean()}


def judge_probabilities(p: np.ndarray, y: np.ndarray) -> Row:
    right = p.argmax(1) == y
    bins = reliability(p.max(1), right)
    return {
        "accuracy": right.mean(),
        "log_loss": log_loss(y, p, labels=range(p.shape[1])),
        "ece": bins.error,
        "auroc": retention(p.max(1), right).auroc,
        "bins": {name: values.round(4) for name, values in vars(bins).items()},
    }


def split_conformal(z: np.ndarray, y: np.ndarray, rows: Any, test: Any, C: int) -> Row:
    """The textbook method: half of the labels train, and half calibrate."""
    train, held = np.array_split(rows, 2)
    probe = LogisticRegression(alpha=1 / C, max_iter=2000).fit(z[train], y[train])
    threshold = Calibration(probe.predict_proba(z[held]), y[held]).set_threshold(0.9)
    p = probe.predict_proba(z[test])
    return judge_sets(p >= threshold, y[test]) | judge_probabilities(p, y[test])


def classify(name: str, split: int) -> Row:
    (data, y), (model, _) = task(name, 0), fitted(name, 0, "default")
    rows, test = label_split(name, len(y), split)
    classifier = classifier_on(model, data, y, rows)
    p, z = classifier.predict_proba(data)[test], normalize(model.transform(data))
    answered = ~classifier.abstain(data, 0.1)[test]

    def judge(fitted: Any) -> Row:
        found = judge_sets(fitted.predict_set(data, 0.9)[test], y[test])
        return found | judge_probabilities(fitted.predict_proba(data)[test], y[test])

    return {
        "ours": judge(classifier),
        "holdout": judge(classifier_on(model, data, y, rows, holdout=True)),
        "answered": answered.mean(),
        "answered_wrongly": (answered & (p.argmax(1) != y[test])).mean(),
        "logistic": {C: split_conformal(z, y, rows, test, C) for C in (1, 10, 100)},
    }


def sets() -> None:
    splits = {"Cora": 15, "CiteSeer": 15, "PubMed": 3, DRIFTERS: 15, "PROTEINS": 5}
    for name, count in splits.items():
        for split in range(count):
            case = {"dataset": name, "split": split}
            harness.record("certainty_sets", case, partial(classify, name, split))


def first_labels(name: str, seed: int) -> Row:
    (data, y), (model, _) = task(name, seed), fitted(name, seed, "default")
    z, n = normalize(model.transform(data)), 3 * (int(y.max()) + 1)
    rng = np.random.default_rng(seed)

    def accuracy(rows: np.ndarray) -> float:
        probe = LogisticRegression(alpha=0.1).fit(z[rows], y[rows])
        return np.delete(probe.predict(z) == y, rows).mean()

    draws = (rng.permutation(len(y))[:n] for _ in range(20))
    each_class = (
        np.concatenate([rng.permutation(np.flatnonzero(y == c))[:3] for c in set(y)])
        for _ in range(20)
    )
    return {
        "suggested": accuracy(btcl.suggest_labels(model, data, n)),
        "random": np.mean([accuracy(r) for r in draws if len(set(y[r])) > 1]),
        "three of each class": np.mean([accuracy(rows) for rows in each_class]),
    }


def suggestions() -> None:
    for name, seed in product(CITATIONS, range(5)):
        case = {"dataset": name, "seed": seed}
        harness.record("certainty_labels", case, partial(first_labels, name, seed))


def judge_novelty(usual: np.ndarray, odd: np.ndarray) -> Row:
    truth = np.r_[np.zeros(len(usual)), np.ones(len(odd))]
    return {
        "auroc": roc_auc_score(truth, np.r_[usual, odd]),
        "false_alarms": (usual > 1).mean(),
        "caught": (odd > 1).mean(),
    }


def left_out_class(name: str, label: int) -> Row:
    """A fifth of the other classes is held back too, so that both sides are unseen."""
    data, y = task(name, 0)
    odd, held = y == label, np.random.default_rng(label).random(len(y)) < 0.2
    seen = np.flatnonzero(~odd & ~held)
    if name in CITATIONS:
        model = btcl.VGCL(random_state=0).fit(data.subgraph(torch.from_numpy(seen)))
    else:
        model = btcl.DGCL(random_state=0).fit([data[row] for row in seen])
    novelty = model.novelty(data)
    return judge_novelty(novelty[held & ~odd], novelty[odd])


def injected_faults(name: str, seed: int) -> Row:
    data, rng = load(name), np.random.default_rng(seed)
    sc, flows = data.complex, rng.permutation(data.flows).astype(float)
    seen, new = np.split(flows, [2 * len(flows) // 3])

    def plus(patterns: Any, strength: float) -> np.ndarray:
        rows = patterns[rng.integers(len(patterns), size=len(new))]
        return new + strength * np.linalg.norm(new, axis=1)[:, None] * normalize(rows)

    faults = {
        "vortex": plus(sc.B2.T.toarray(), 1),
        "source": plus(sc.B1.toarray(), 1),
        "spike": plus(np.eye(sc.n_edges), 1),
        "noise": plus(rng.normal(size=new.shape), 0.5),
        "shuffled": rng.permuted(new, axis=1),
        "five times": 5 * new,
    }
    model = btcl.SCL(sc, random_state=seed).fit(seen)

    def of_embedding(x: np.ndarray) -> np.ndarray:
        return model.fitted_.summary.novelty.novelty(
            torch.from_numpy(model.transform(x))
        ).numpy()

    found = {}
    for kind, score in {"both": model.novelty, "embedding": of_embedding}.items():
        usual = score(new)
        found[kind] = {f: judge_novelty(usual, score(x)) for f, x in faults.items()}
    return found


def novelty() -> None:
    for name in (*CITATIONS, "MSRC_21"):
        labels = np.unique(task(name, 0)[1]).tolist()
        for label in labels[:: 3 if name == "MSRC_21" else 1]:
            case = {"dataset": name, "left_out": label}
            harness.record("novelty_class", case, partial(left_out_class, name, label))
    for name, seed in product(("drifters", "trajectories"), range(3)):
        case = {"dataset": name, "seed": seed}
        harness.record("novelty_flows", case, partial(injected_faults, name, seed))


def posterior(name: str, seed: int, recipe: str, kind: str) -> Row:
    data, y = task(name, seed)
    if kind == "laplace":
        point, _ = fitted(name, seed, recipe, posterior="point")
        model, seconds = timed(lambda: point.with_laplace(data))
    else:
        model, seconds = fitted(name, seed, recipe, posterior=kind)
    test, right = outcomes(name, model.transform(data), y, seed)
    draws = model.sample(data, 16)
    draws /= np.linalg.norm(draws, axis=2, keepdims=True)
    scores = {
        "jury": model.certainty(data),
        "cmds": model.certainty(data, "cmds", 16),
        "draws": -(draws - draws[0]).var(0).sum(1),
    }
    judged = []
    for split in range(3):
        rows, rest = label_split(name, len(y), 3 * seed + split)
        p = classifier_on(model, data, y, rows).predict_proba(data)
        judged.append(judge_probabilities(p[rest], y[rest]))
    return {
        "seconds": seconds,
        **{m: retention(score[test], right).auroc for m, score in scores.items()},
        **{k: np.mean([j[k] for j in judged]) for k in ("accuracy", "log_loss", "ece")},
    }


def posteriors() -> None:
    cases = [("Cora", seed, "published") for seed in range(2)]
    cases += product(("Cora", DRIFTERS, "PROTEINS"), range(2), ["default"])
    for (name, seed, recipe), kind in product(cases, ("point", "vgcl", "laplace")):
        case = {"dataset": name, "seed": seed, "recipe": recipe, "posterior": kind}
        measure = partial(posterior, name, seed, recipe, kind)
        harness.record("certainty_posteriors", case, measure)


if __name__ == "__main__":
    experiments = ranking, sets, suggestions, novelty, posteriors
    for experiment in experiments:
        if experiment.__name__ in (sys.argv[1:] or [experiment.__name__]):
            experiment()
