"""Speed on whole graphs, against the same work written plainly with PyG.

Usage: python benchmarks/graph_speed.py
"""

import random
from dataclasses import replace
from functools import partial

import harness
import numpy as np
import torch
from torch import nn
from torch.nn.functional import normalize, one_hot
from torch_geometric import utils
from torch_geometric.data import Batch, Data
from torch_geometric.nn import GINConv, global_add_pool

import bayes_topo_cl as btcl
from bayes_topo_cl.baselines.graphs import weisfeiler_lehman
from bayes_topo_cl.graphs.collections import learn_collection
from bayes_topo_cl.graphs.views import random_view

RATE, BATCH, HIDDEN, FACTORS, TEMPERATURE = 0.2, 128, 128, 4, 0.2


def induced(graph, nodes):
    edges, _ = utils.subgraph(
        nodes, graph.edge_index, relabel_nodes=True, num_nodes=graph.num_nodes
    )
    return Data(graph.x[nodes], edges)


def drop_nodes(graph):
    n = graph.num_nodes
    return induced(graph, torch.randperm(n)[int(RATE * n) :])


def perturb_edges(graph):
    edges, _ = utils.dropout_edge(graph.edge_index, RATE, force_undirected=True)
    if edges.shape[1] >= 10:  # PyG fails when asked to add no edge
        edges, _ = utils.add_random_edge(edges, RATE, True, graph.num_nodes)
    return Data(graph.x, edges)


def mask_attributes(graph):
    _, kept = utils.mask_feature(graph.x, RATE, mode="row")
    noise = 0.5 + 0.5 * torch.randn_like(graph.x)
    return Data(torch.where(kept, graph.x, noise), graph.edge_index)


def walk_subgraph(graph):
    """PyG's own random walks need a compiled add-on, so this one is plain Python."""
    neighbours = [[] for _ in range(graph.num_nodes)]
    for u, v in graph.edge_index.T.tolist():
        neighbours[u].append(v)
    exits, visited = [random.randrange(graph.num_nodes)], set()
    while exits and len(visited) < max(1, RATE * graph.num_nodes):
        if (node := exits.pop(random.randrange(len(exits)))) not in visited:
            visited.add(node)
            exits += neighbours[node]
    return induced(graph, torch.tensor(list(visited)))


def looped_views(graphs):
    views = [drop_nodes, perturb_edges, mask_attributes, walk_subgraph]
    return Batch.from_data_list([random.choice(views)(graph) for graph in graphs])


def mlp(n_in, width):
    return nn.Sequential(nn.Linear(n_in, width), nn.ReLU(), nn.Linear(width, width))


class Layer(nn.Module):
    def __init__(self, n_in, width):
        super().__init__()
        self.conv, self.norm = GINConv(mlp(n_in, width)), nn.BatchNorm1d(width)

    def forward(self, h, edges):
        return self.norm(self.conv(h, edges)).relu()


class TextbookDGCL(nn.Module):
    """Two shared layers, then one `GINConv` for each channel."""

    def __init__(self, n_features):
        super().__init__()
        narrow = HIDDEN // FACTORS
        self.shared = nn.ModuleList([Layer(n_features, HIDDEN), Layer(HIDDEN, HIDDEN)])
        self.channels = nn.ModuleList(Layer(HIDDEN, narrow) for _ in range(FACTORS))
        self.readouts = nn.ModuleList(mlp(narrow, narrow) for _ in range(FACTORS))
        self.prototypes = nn.Parameter(torch.randn(FACTORS, narrow, 1))

    def forward(self, batch):
        h, edges = batch.x, batch.edge_index
        for layer in self.shared:
            h = layer(h, edges)
        sums = [
            global_add_pool(layer(h, edges), batch.batch) for layer in self.channels
        ]
        z = [readout(total) for readout, total in zip(self.readouts, sums, strict=True)]
        return normalize(torch.stack(z), dim=2)

    def loss(self, clean, view):
        z, z_view = self(clean), self(view)
        log_pi = (z @ normalize(self.prototypes) / TEMPERATURE)[..., 0].log_softmax(0)
        log_p = (z @ z_view.mT / TEMPERATURE).log_softmax(2).diagonal(dim1=1, dim2=2)
        return -(log_pi + log_p).logsumexp(0).mean()


def textbook_epoch(graphs):
    model = TextbookDGCL(graphs[0].num_features)
    optimiser = torch.optim.Adam(model.parameters(), 1e-3)
    for chosen in torch.randperm(len(graphs)).split(BATCH):
        batch = [graphs[i] for i in chosen]
        optimiser.zero_grad()
        model.loss(Batch.from_data_list(batch), looped_views(batch)).backward()
        optimiser.step()


def with_features(name):
    """Both sides get the same node features: one-hot degrees where there are none."""

    def features(graph):
        degrees = utils.degree(graph.edge_index[0], graph.num_nodes, torch.long)
        return one_hot(degrees.clamp(max=31), 32).float()

    graphs = btcl.datasets.load(name)
    return [Data(features(g) if g.x is None else g.x, g.edge_index) for g in graphs]


def views(name):
    graphs = random.Random(0).sample(with_features(name), BATCH)
    packed, generator = learn_collection(graphs)[0], torch.Generator()
    # A fresh pack each time, so that nothing is cached from one repeat to the next.
    sides = {
        "ours": lambda: random_view(replace(packed), RATE, generator),
        "peer": partial(looped_views, graphs),
    }
    # In turns, so that both sides meet the same load on the machine.
    turns = [[harness.seconds(work, 9) for work in sides.values()] for _ in range(5)]
    return dict(zip(sides, np.median(turns, 0), strict=True))


def epoch(name, repeats):
    """Our epoch is what a fit of one epoch takes beyond a fit of none."""
    graphs = with_features(name)
    textbook_epoch(graphs[:4])
    sizes = {
        "n_components": HIDDEN,
        "hidden": HIDDEN,
        "factors": FACTORS,
        "n_layers": 3,
    }
    fits = [btcl.DGCL.published(epochs=e, random_state=0, **sizes) for e in (0, 1)]
    fits[1].fit(graphs[:4])
    none, one = (harness.seconds(partial(m.fit, graphs), repeats, 0) for m in fits)
    peer = harness.seconds(partial(textbook_epoch, graphs), repeats, 0)
    return {"ours": one - none, "peer": peer}


def default_fit(name):
    graphs, model = btcl.datasets.load(name), btcl.DGCL(random_state=0)
    model.fit(graphs[:4])
    work = {
        "fit_transform": model.fit_transform,
        "transform": model.transform,
        "weisfeiler_lehman": weisfeiler_lehman,
    }
    return {key: harness.seconds(partial(f, graphs), 1, 0) for key, f in work.items()}


if __name__ == "__main__":
    record = partial(harness.record, "graph_speed")
    for name in ("mutag", "nci1", "proteins", "imdb-binary", "reddit-binary"):
        record({"work": "views", "dataset": name}, partial(views, name))
    for name, repeats in [("nci1", 3), ("reddit-binary", 1)]:
        record({"work": "epoch", "dataset": name}, partial(epoch, name, repeats))
    for name in ("mutag", "nci1", "reddit-binary"):
        record({"work": "default", "dataset": name}, partial(default_fit, name))
