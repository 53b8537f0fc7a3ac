"""What wide.py compares with: each job as it is usually done with the field's libraries.

Each function returns CPU seconds. Slow ones are timed on a part of the work and scaled up.
"""

import pickle
from itertools import islice

import graph_speed
import h3.api.basic_int as h3
import networkx as nx
import pandas as pd
import scipy.sparse as sp
import scnn_speed
import textbook_nodes
import torch
from harness import quickest
from reading import graph_by_pandas
from scipy.sparse.linalg import lsqr, splu
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.manifold import TSNE
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import NearestNeighbors
from torch_geometric.data import Batch, Data
from torch_geometric.nn import GCN
from torch_geometric.nn.conv.gcn_conv import gcn_norm
from torch_geometric.utils import dropout_edge, mask_feature, to_undirected

EPOCHS = 10


def read_nodes(edges, features):
    def work():
        ends = graph_by_pandas(edges).to_numpy(copy=True)
        to_undirected(torch.from_numpy(ends.T))
        return features and pd.read_csv(features, index_col=0).to_numpy("float32")

    return quickest(work)


def node_views(data):
    def view():
        mask_feature(data.x, 0.4)
        gcn_norm(dropout_edge(data.edge_index, 0.4)[0], num_nodes=data.num_nodes)

    return 2 * quickest(view)


def node_epochs(data):
    return EPOCHS * quickest(textbook_nodes.training_step(data))


@torch.no_grad()
def node_pass(data, width):
    encoder = GCN(data.num_features, width, 2)
    return quickest(lambda: encoder(data.x, data.edge_index))


def read_flows(path):
    def work():
        rows = pd.read_csv(path)
        rows["value"] *= 1 - 2 * (rows["source"] > rows["target"])
        ends = rows[["source", "target"]]
        rows.groupby(["sample", ends.min(axis=1), ends.max(axis=1)])[
            "value"
        ].sum().unstack(0, 0)

    return quickest(work)


def build_complex(edges):
    def work():
        graph = nx.Graph(edges.tolist())
        nx.incidence_matrix(graph, oriented=True)
        place = {tuple(sorted(edge)): k for k, edge in enumerate(graph.edges)}
        corners = map(sorted, nx.all_triangles(graph))
        return [(place[a, b], place[b, c], place[a, c]) for a, b, c in corners]

    return quickest(work)


def decompose(sc, flows):
    """The quicker of SciPy's direct and iterative solvers, on both projections."""

    def direct():
        for A in sc.B1.T, sc.B2:
            gram = A.T @ A + 1e-9 * sp.eye_array(A.shape[1])
            A @ splu(gram.tocsc()).solve(A.T @ flows.T)

    def iterative():
        for A in sc.B1.T, sc.B2:
            A @ lsqr(A, flows[0], atol=1e-10, btol=1e-10)[0]

    return min(quickest(direct), len(flows) * quickest(iterative))


def flow_epochs(sc, flows):
    part = torch.from_numpy(flows[:2]).float()
    return EPOCHS * len(flows) * quickest(scnn_speed.plain(sc.B1, sc.B2, part))


def read_graphs(edges, nodes):
    def work():
        links, kinds = pd.read_csv(edges), pd.read_csv(nodes, index_col="graph")
        return links.groupby("graph"), pd.get_dummies(kinds["kind"], dtype="float32")

    def build():
        for graph, rows in islice(groups, 200):
            ends = torch.tensor(rows[["source", "target"]].to_numpy().T)
            Data(torch.tensor(x.loc[graph].to_numpy()), to_undirected(ends))

    groups, x = work()
    return quickest(work) + quickest(build) * max(len(groups) / 200, 1)


def graph_views(graphs):
    return _scaled(graph_speed.looped_views, graphs)


def graph_epochs(graphs):
    return EPOCHS * _scaled(graph_speed.textbook_epoch, graphs)


@torch.no_grad()
def graph_pass(graphs):
    encoder = graph_speed.TextbookDGCL(graphs[0].num_features)
    return _scaled(lambda part: encoder(Batch.from_data_list(part)), graphs)


def _scaled(work, graphs):
    part = graphs[: max(2, min(256, 10_000 // graphs[0].num_nodes))]
    return quickest(lambda: work(part)) * len(graphs) / len(part)


def read_tracks(path, resolution):
    def work():
        rows = pd.read_csv(path, parse_dates=["time"]).sort_values(["track", "time"])
        points = zip(rows["lat"], rows["lon"], strict=True)
        rows["cell"] = [h3.latlng_to_cell(lat, lon, resolution) for lat, lon in points]
        rows["before"] = rows.groupby("track")["cell"].shift(fill_value=0)
        rows.value_counts(["track", "before", "cell"])

    return quickest(work)


def classify(z, y):
    search = GridSearchCV(
        LogisticRegression(max_iter=1000), {"alpha": [10, 1, 0.1]}, cv=2
    )
    return quickest(lambda: search.fit(z[y >= 0], y[y >= 0]).predict_proba(z))


def suggest(z, n):
    return quickest(lambda: KMeans(n, random_state=0).fit_transform(z).argmin(0))


def novelty(z):
    return quickest(lambda: NearestNeighbors().fit(z[:2000]).kneighbors(z))


def save(model, path):
    return quickest(lambda: path.write_bytes(pickle.dumps(model)))


def load(path):
    return quickest(lambda: pickle.loads(path.read_bytes()))


def write(z, path):
    return quickest(lambda: pd.DataFrame(z[:200]).to_csv(path)) * max(len(z) / 200, 1)


def embedding_map(z):
    return quickest(lambda: TSNE(random_state=0).fit_transform(z[:2000]))
