"""The split-half check of the default learners' draws, with and without resampling."""

import os
from functools import partial
from pathlib import Path

import harness
from torch_geometric.data import Data

import bayes_topo_cl as btcl


def nodes(name, features=True):
    graph = btcl.datasets.load(name)
    x = graph.x if features else None
    return btcl.VGCL, Data(x, graph.edge_index, num_nodes=graph.num_nodes)


def bike_days():
    trips = Path(os.environ["BTCL_DATA"], "flows", "bikeshare", "od_hourly.csv.gz")
    days = btcl.io.read_flows(trips, period="day", triangles=False)
    return partial(btcl.SCL, days.complex), days.data


def graphs(name, most=300):
    members = btcl.datasets.load(name)
    return btcl.DGCL, members[:: 1 + len(members) // most]


DATA = {
    "cora": partial(nodes, "cora"),
    "cora, no features": partial(nodes, "cora", False),
    "twitch-ptbr": partial(nodes, "twitch-ptbr"),
    "usa-airports": partial(nodes, "usa-airports", False),
    "citeseer": partial(nodes, "citeseer"),
    "brazil-airports": partial(nodes, "brazil-airports", False),
    "chameleon-filtered": partial(nodes, "chameleon-filtered"),
    "texas": partial(nodes, "texas"),
    "block-graph": partial(nodes, "block-graph"),
    "bike trips by day": bike_days,
    "imdb-binary": partial(graphs, "imdb-binary"),
    "reddit-binary": partial(graphs, "reddit-binary", 100),
}


def measure(name, resample):
    learner, data = DATA[name]()
    check = btcl.split_half(learner(resample=resample, random_state=0), data)
    names = "ratio", "rank_correlation", "widening"
    return {name: getattr(check, name) for name in names}


if __name__ == "__main__":
    for resample in True, False:
        for name in DATA:
            case = {"dataset": name, "resample": resample}
            harness.record("posterior", case, partial(measure, name, resample))
