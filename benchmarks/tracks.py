"""Track embeddings against quantiles of movement.

Needs BTCL_DATA. The blocks' shares were chosen on these three files, with splits of
seed 100.
"""

import os
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import record
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedShuffleSplit, cross_val_score

from bayes_topo_cl import SCL
from bayes_topo_cl.evaluation import flow_accuracy
from bayes_topo_cl.io import read_tracks
from bayes_topo_cl.io.movement import summarise_movement
from bayes_topo_cl.io.networks import FlowItems

FOLDER = Path(os.environ["BTCL_DATA"])


@cache
def task(name: str) -> tuple[FlowItems, np.ndarray]:
    if name == "animals":
        tracks = read_tracks(FOLDER / "tracks/animals.csv", label_column="label")
        return tracks, tracks.y
    if name == "GoTrack":
        tracks = read_tracks(FOLDER / "tracks/go_track_points.csv.gz", track="track_id")
        kinds = pd.read_csv(FOLDER / "tracks/go_track_tracks.csv", index_col="id")
        return tracks, kinds["car_or_bus"][tracks.ids.astype(int)].to_numpy()
    # As in the drifter benchmark: tracks that get somewhere, by their turn round the island.
    fixes = pd.read_csv(FOLDER / "ocean/drifter_tracks.csv", index_col="track")
    places = (fixes[["lon", "lat"]] - [45.75, -20.11]).groupby("track")
    start, end = places.first(), places.last()
    far = np.hypot(*(end - start).to_numpy().T) > 4
    turn = (start.lon * end.lat > start.lat * end.lon)[far]
    tracks = read_tracks(fixes.loc[turn.index].reset_index(), track="track")
    return tracks, turn[tracks.ids.astype(int)].to_numpy()


def accuracy(data: str, method: str, seed: int) -> dict[str, np.ndarray]:
    tracks, y = task(data)
    if method.endswith("forest"):
        table = summarise_movement(tracks.points, len(y))
        if method.startswith("speed"):
            table = table.filter(regex="speed|turn")
        splits = StratifiedShuffleSplit(16, train_size=0.8, random_state=seed)
        forest = RandomForestClassifier(random_state=seed)
        return {"accuracies": cross_val_score(forest, table, y, cv=splits)}
    model = SCL(tracks.complex, random_state=seed)
    if method == "SCL untrained":
        model.set_params(epochs=0)
    z = model.fit_transform(tracks.flows if "net" in method else tracks.data)
    return {"accuracies": flow_accuracy(z, y, seed=seed).accuracies}


METHODS = (
    "SCL",
    "SCL untrained",
    "SCL on net flows",
    "all quantiles, forest",
    "speed and turn quantiles, forest",
)

if __name__ == "__main__":
    for seed in range(3):
        for data in "animals", "GoTrack", "drifters":
            for method in METHODS:
                case = {"data": data, "method": method, "seed": seed}
                record("track_accuracy", case, partial(accuracy, **case))
