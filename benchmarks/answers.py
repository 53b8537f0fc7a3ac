"""Groups, oddities, numbers, links and wrong labels, each beside its plain rival.

    python benchmarks/answers.py [groups looks links numbers labels unusual molecules scale]

The molecules are MoleculeNet's tables, read from molecules/ in BTCL_DATA.
"""

import os
import sys
import time
from functools import cache, partial
from itertools import combinations
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import scipy.sparse as sp
import torch
from harness import record, seconds
from rdkit import Chem
from rdkit.Chem.Descriptors import TPSA, MolLogP
from rdkit.Chem.rdFingerprintGenerator import GetMorganGenerator
from rdkit.Chem.Scaffolds.MurckoScaffold import MurckoScaffoldSmiles
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize
from torch_geometric.data import Data

import bayes_topo_cl as btcl
from bayes_topo_cl.data.graphs import read_graph
from bayes_topo_cl.uncertainty.holdout import hide

type Row = dict[str, Any]


@cache
def graph(name: str) -> Data:
    data = btcl.datasets.load(name.removesuffix(", no features"))
    x = None if name.endswith("no features") else data.x
    return Data(x=x, edge_index=data.edge_index, y=data.y, num_nodes=data.num_nodes)


@cache
def embedded(name: str) -> btcl.Embedding:
    return btcl.VGCL(random_state=0).fit_embed(graph(name))


def against(measure: str, ours: float, rival: str, theirs: float) -> Row:
    return {"measure": measure, "ours": ours, "rival": rival, "theirs": theirs}


def groups(name: str) -> Row:
    e, y = embedded(name), graph(name).y.numpy()
    given = btcl.PosteriorClustering(e.model, int(y.max()) + 1).fit(e)
    free = btcl.PosteriorClustering(e.model).fit(e)
    network = nx.from_scipy_sparse_array(e.evidence.adjacency())
    louvain = np.zeros(len(y), int)
    for number, members in enumerate(nx.community.louvain_communities(network, seed=0)):
        louvain[list(members)] = number
    ami = partial(metrics.adjusted_mutual_info_score, y)
    nmi = metrics.normalized_mutual_info_score(y, given.labels_)
    row = against("AMI", ami(free.labels_), "Louvain", ami(louvain))
    return row | {"note": f"{free.n_clusters_} groups; given the count, NMI {nmi:.3f}"}


def looks(name: str) -> Row:
    """Fit on half of the edges and words. Does the other half give the same groups?"""
    data, rng = graph(name), np.random.default_rng(0)
    edges = np.array(sp.triu(read_graph(data).adjacency(), 1).nonzero(), np.int64)
    of_edges, of_words = (
        rng.random(edges.shape[1]) < 0.5,
        rng.random(data.x.shape) < 0.5,
    )
    first, second = (
        Data(
            data.x * torch.from_numpy(of_words == side),
            torch.from_numpy(edges[:, of_edges == side]),
        )
        for side in (True, False)
    )
    e = btcl.VGCL(random_state=0).fit_embed(first)
    found = btcl.PosteriorClustering(e.model, int(data.y.max()) + 1).fit(e)
    claimed, kept = (
        np.square(found.probabilities_).sum(1),
        found.predict(second) == found.labels_,
    )
    auc = partial(metrics.roc_auc_score, kept)
    row = against("AUC", auc(claimed), "the learner's certainty", auc(e.certainty()))
    return row | {
        "note": f"{claimed.mean():.1%} claimed to agree, and {kept.mean():.1%} do"
    }


def links(name: str) -> Row:
    data = graph(name)
    A = read_graph(data).adjacency()
    edges = np.c_[sp.triu(A, 1).nonzero()].astype(np.int64)
    test = hide(len(edges), 0.1, seed=100)
    seen = Data(data.x, torch.from_numpy(edges[~test].T), num_nodes=data.num_nodes)
    e = btcl.VGCL(random_state=0).fit_embed(seen)
    predictor = btcl.LinkPredictor(e.model).fit(e)
    absent = np.random.default_rng(0).integers(data.num_nodes, size=(20_000, 2))
    absent = absent[(absent[:, 0] != absent[:, 1]) & (A[*absent.T] == 0)]
    pairs = np.r_[edges[test], absent]
    auc = partial(metrics.roc_auc_score, np.arange(len(pairs)) < test.sum())
    top, p = predictor.missing(200)

    B = e.evidence.adjacency().astype(np.float32)
    allocation = sp.triu((B / B.sum(0).clip(min=1)) @ B, 1, "csr")
    allocation = sp.csr_array(allocation - allocation * (B > 0))
    listed = allocation.tocoo()
    best = tuple(
        ends[np.argpartition(-listed.data, 200)[:200]] for ends in listed.coords
    )
    theirs = auc(allocation[*np.sort(pairs).T])
    row = against(
        "AUC", auc(predictor.predict_proba(pairs)), "resource allocation", theirs
    )
    found = (
        f"{A[*top.T].sum():.0f} true, {p.sum():.0f} claimed, rival {A[best].sum():.0f}"
    )
    return row | {"note": f"top 200: {found}"}


def numbers(name: str) -> Row:
    e, y, runs = embedded(name), np.asarray(btcl.datasets.load(name).days, float), []
    x = sp.csr_array(e.evidence.x)
    plain = sp.hstack([x, normalize(e.evidence.adjacency(), "l1") @ x], "csr")
    for seed in (10, 11, 12):
        known = hide(len(y), 0.6, seed)
        regressor = btcl.PosteriorRegressor(e.model).fit(e, np.where(known, y, np.nan))
        low, high = regressor.predict_interval(e)
        ridge = RidgeCV(np.logspace(-1, 3, 9)).fit(plain[known], y[known])
        guesses = (low + high)[~known] / 2, ridge.predict(plain[~known])
        held = ((low <= y) & (y <= high))[~known].mean()
        runs.append([*(metrics.r2_score(y[~known], g) for g in guesses), held])
    ours, theirs, held = np.mean(runs, 0)
    row = against("R²", ours, "ridge on columns and neighbours' means", theirs)
    return row | {"note": f"90% intervals cover {held:.1%}"}


def labels(name: str) -> Row:
    e, truth, rng = embedded(name), graph(name).y.numpy(), np.random.default_rng(1)
    rows = np.flatnonzero(hide(len(truth), 1, 1, most=1500))
    wrong, k = hide(len(rows), 0.1, 2), truth.max() + 1
    y = np.full(len(truth), -1)
    y[rows] = (truth[rows] + wrong * rng.integers(1, k, len(rows))) % k
    chance = btcl.PosteriorClassifier(e.model).fit(e, y).label_errors_[rows]

    A = e.evidence.adjacency() + sp.eye_array(len(y))
    scale = sp.diags_array(A.sum(1) ** -0.5)
    S = sp.csr_array(scale @ A @ scale, dtype=np.float32)
    smooth = x = normalize(graph(name).x.numpy())
    for _ in range(10):
        smooth = 0.9 * (S @ smooth) + 0.1 * x
    logistic, x = LogisticRegression(alpha=1, max_iter=500), normalize(smooth[rows])
    p = cross_val_predict(logistic, x, y[rows], method="predict_proba")
    precision = partial(metrics.average_precision_score, wrong)
    theirs = precision(-p[np.arange(len(rows)), y[rows]])
    row = against(
        "average precision",
        precision(chance),
        "logistic regression on PageRank",
        theirs,
    )
    return row | {"note": f"sum {chance.sum():.0f}, of {wrong.sum()} wrong"}


def unusual(name: str) -> Row:
    """Two cliques of 15, and 30 nodes with the features of the farthest of 50 others."""
    data, rng = graph(name), np.random.default_rng(1)
    order, x = rng.permutation(data.num_nodes), data.x.clone()
    for node in order[30:60]:
        others = data.x[rng.choice(len(x), 50)]
        x[node] = others[(others - x[node]).norm(dim=1).argmax()]
    cliques = [torch.tensor([*combinations(c, 2)]).T for c in order[:30].reshape(2, 15)]
    edges = torch.cat([data.edge_index, *cliques], 1)
    e = btcl.VGCL(random_state=0).fit_embed(Data(x, edges))
    p = btcl.UnusualItems(e.model).fit(e).p_values_[order]
    clean = btcl.UnusualItems(embedded(name).model).fit(embedded(name))
    auc = partial(metrics.roc_auc_score, np.arange(len(p)) < 60)
    row = against("AUC", auc(-p), "the learner's novelty", auc(e.novelty()[order]))
    first, alarms = (p.argsort()[:60] < 60).sum(), np.mean(clean.p_values_ <= 0.01)
    return row | {
        "note": f"{first} of the first 60 are planted; clean data: {alarms:.1%} at p ≤ 0.01"
    }


def scaffold_split(molecules: list[Any]) -> tuple[list[int], list[int]]:
    """DeepChem's 80/10/10 split, largest families first. The middle part is for validation."""
    families: dict[str, list[int]] = {}
    for row, molecule in enumerate(molecules):
        families.setdefault(MurckoScaffoldSmiles(mol=molecule), []).append(row)
    train, middle, test, n = [], [], [], len(molecules)
    for rows in sorted(families.values(), key=lambda f: (len(f), f[0]), reverse=True):
        size = len(train) + len(rows)
        part = (
            train
            if size <= 0.8 * n
            else middle
            if size + len(middle) <= 0.9 * n
            else test
        )
        part.extend(rows)
    return train, test


def molecules(name: str) -> Row:
    column = {"BBBP": "p_np", "Lipophilicity": "exp"}.get(
        name, "measured log solubility in mols per litre"
    )
    table = pd.read_csv(Path(os.environ["BTCL_DATA"], "molecules", f"{name}.csv"))
    items = btcl.io.read_graphs(
        table[["smiles", column]], label_column=column, skip_incomplete=True
    )
    parsed = [Chem.MolFromSmiles(smiles) for smiles in items.smiles]
    train, test = scaffold_split(parsed)
    morgan = GetMorganGenerator(radius=2, fpSize=2048)
    counts = sp.csr_matrix([morgan.GetCountFingerprintAsNumPy(m) for m in parsed])
    properties = [(MolLogP(m), TPSA(m)) for m in parsed]
    tables = counts, sp.hstack([counts, sp.csr_matrix(properties)], "csr")
    e = btcl.DGCL(random_state=0).fit_embed(items.data)
    known, rival = np.isin(np.arange(len(e)), train), "a forest on Morgan counts"
    if items.values is None:
        y, measure, note = items.y, "AUC", ""
        classifier = btcl.PosteriorClassifier(e.model).fit(e, np.where(known, y, -1))
        forest = RandomForestClassifier(200, random_state=0)
        guesses = [classifier.predict_proba(e)[test, 1]] + [
            forest.fit(x[train], y[train]).predict_proba(x[test])[:, 1] for x in tables
        ]
        score = metrics.roc_auc_score
    else:
        y, measure = items.values, "RMSE"
        regressor = btcl.PosteriorRegressor(e.model).fit(e, np.where(known, y, np.nan))
        low, high = regressor.predict_interval([items.data[row] for row in test])
        forest = RandomForestRegressor(50, max_features=0.2, random_state=0)
        guesses = [(low + high) / 2] + [
            forest.fit(x[train], y[train]).predict(x[test]) for x in tables
        ]
        score = metrics.root_mean_squared_error
        note = (
            f"; 90% intervals cover {np.mean((low <= y[test]) & (y[test] <= high)):.1%}"
        )
    ours, theirs, informed = (score(y[test], guess) for guess in guesses)
    note = f"with logP and polar area, the forest has {informed:.3f}{note}"
    return against(measure, ours, rival, theirs) | {"note": note}


def scale(name: str) -> Row:
    """CPU seconds of every answer on a block graph, with 500 labels and 500 values."""
    n = int(name.removesuffix(" nodes").replace(",", ""))
    data = btcl.datasets.load("block_graph", n_nodes=n, degree=20)
    model, known = btcl.VGCL(random_state=0), hide(n, 1, most=500)
    start = time.process_time()
    e, y = model.fit_embed(data), data.y.numpy()
    z, fit = e.mean, time.process_time() - start
    values = np.where(known, y + data.x[:, 0].numpy(), np.nan)
    work = {
        "one halving": e.looks,
        "groups": lambda: btcl.PosteriorClustering(model).fit(e),
        "neighbours": lambda: model.neighbours(e),
        "unusual": lambda: btcl.UnusualItems(model).fit(e),
        "classes": lambda: (
            btcl.PosteriorClassifier(model).fit(e, np.where(known, y, -1)).predict(e)
        ),
        "numbers": lambda: (
            btcl.PosteriorRegressor(model).fit(e, values).predict_interval(e)
        ),
        "links": lambda: btcl.LinkPredictor(model).fit(e).missing(100),
    }
    times = {answer: seconds(job, 1, 0) for answer, job in work.items()}
    note = ", ".join(f"{answer} {spent:.1f}" for answer, spent in times.items())
    # Brute force takes as long for every query, so a fiftieth of them is timed.
    search, some = NearestNeighbors(n_neighbors=11).fit(x := normalize(z)), x[::50]
    peers = {
        "nearest neighbours": 50 * seconds(lambda: search.kneighbors(some), 1, 0),
        "k-means": seconds(lambda: KMeans(4, random_state=0).fit(z), 1, 0),
    }
    row = against("CPU seconds", sum(times.values()), "fit and transform", fit)
    return row | {"note": note, "times": times | peers}


# Each with the data that its method was developed on, and then data that had no part in it.
CASES = {
    groups: (
        ["Cora", "CiteSeer", "PubMed", "chameleon_filtered"]
        + ["Cora, no features", "CiteSeer, no features"],
        ["usa_airports", "texas"],
    ),
    looks: (
        ["Cora", "CiteSeer", "PubMed", "chameleon_filtered", "twitch_ptbr"],
        ["texas", "minesweeper"],
    ),
    links: (["Cora", "CiteSeer", "usa_airports", "blogcatalog"], []),
    numbers: (["twitch_ptbr"], []),
    labels: (["Cora", "CiteSeer"], ["PubMed"]),
    unusual: (["Cora", "CiteSeer"], []),
    molecules: (["BBBP", "ESOL", "Lipophilicity"], []),
    scale: (["100,000 nodes", "1,000,000 nodes"], []),
}

if __name__ == "__main__":
    for answer, (developed, unseen) in CASES.items():
        if answer.__name__ in (sys.argv[1:] or [answer.__name__]):
            for name in unseen + developed:
                case = {
                    "answer": answer.__name__,
                    "data": name,
                    "unseen": name in unseen,
                }
                record("answers", case, partial(answer, name))
