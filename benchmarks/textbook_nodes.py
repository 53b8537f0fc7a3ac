"""Node contrastive learning as it is usually written: GCNConv, dense features, dense loss."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize
from torch_geometric.data import Data
from torch_geometric.nn import GCNConv
from torch_geometric.utils import dropout_edge, mask_feature


def one_way_loss(anchors: Tensor, others: Tensor, temperature: float) -> Tensor:
    within = torch.exp(anchors @ anchors.T / temperature)
    between = torch.exp(anchors @ others.T / temperature)
    denominator = within.sum(1) - within.diag() + between.sum(1)
    return -torch.log(between.diag() / denominator).mean()


def training_step(data: Data, width: int = 128) -> Callable[[], None]:
    """A function that takes one step on the whole graph."""
    layers = nn.ModuleList([GCNConv(data.num_features, width), GCNConv(width, width)])
    head = nn.Sequential(nn.Linear(width, width), nn.ELU(), nn.Linear(width, width))
    optimiser = torch.optim.Adam([*layers.parameters(), *head.parameters()], 1e-3)
    features = normalize(data.x)

    def view(edge_drop: float, feature_drop: float) -> Tensor:
        edges, _ = dropout_edge(data.edge_index, edge_drop)
        z, _ = mask_feature(features, feature_drop)
        for layer in layers:
            z = layer(z, edges).relu()
        return normalize(head(z))

    def step() -> None:
        optimiser.zero_grad()
        h1, h2 = view(0.2, 0.3), view(0.4, 0.4)
        ((one_way_loss(h1, h2, 0.7) + one_way_loss(h2, h1, 0.7)) / 2).backward()
        optimiser.step()

    return step
