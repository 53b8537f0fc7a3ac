__version__ = "0.2.0"

# The one file of the package that is edited by hand. Names load on first use,
# so that `btcl --help` does not pay for importing torch.
import warnings
from importlib import import_module
from typing import TYPE_CHECKING, Any

# Type checkers and editors cannot follow `__getattr__`, so they read the names here.
if TYPE_CHECKING:
    from . import baselines as baselines, datasets as datasets, io as io
    from . import evaluation as evaluation, plots as plots
    from .core.infonce import info_nce as info_nce
    from .answers.split_half import split_half as split_half
    from .core.embedding import Embedding as Embedding
    from .core.posterior import Prior as Prior
    from .core.saving import load as load
    from .answers.classifier import PosteriorClassifier as PosteriorClassifier
    from .answers.clustering import PosteriorClustering as PosteriorClustering
    from .answers.regressor import PosteriorRegressor as PosteriorRegressor
    from .answers.links import LinkPredictor as LinkPredictor
    from .answers.unusual import UnusualItems as UnusualItems
    from .uncertainty.unusual import Measurement as Measurement
    from .uncertainty.holdout import Report as Report
    from .graphs.dgcl import DGCL as DGCL
    from .answers.labels import suggest_labels as suggest_labels
    from .flows.scl import SCL as SCL
    from .report.explore import explore as explore
    from .nodes.vgcl import VGCL as VGCL
    from .flows.dropout import spectral_dropout as spectral_dropout
    from .answers.imputer import FlowImputer as FlowImputer
    from .complex.hodge import SimplicialComplex as SimplicialComplex

# PyG 2.8.1 sets this off on import, through code that we never call. It goes when
# the upper bound on torch in settings.ini does.
warnings.filterwarnings("ignore", "`torch.jit.script` is", FutureWarning)

_HOMES = {
    "VGCL": "nodes.vgcl",
    "SCL": "flows.scl",
    "DGCL": "graphs.dgcl",
    "split_half": "answers.split_half",
    "Embedding": "core.embedding",
    "Prior": "core.posterior",
    "load": "core.saving",
    "explore": "report.explore",
    "PosteriorClassifier": "answers.classifier",
    "PosteriorClustering": "answers.clustering",
    "PosteriorRegressor": "answers.regressor",
    "LinkPredictor": "answers.links",
    "UnusualItems": "answers.unusual",
    "Measurement": "uncertainty.unusual",
    "Report": "uncertainty.holdout",
    "suggest_labels": "answers.labels",
    "info_nce": "core.infonce",
    "FlowImputer": "answers.imputer",
    "SimplicialComplex": "complex.hodge",
    "spectral_dropout": "flows.dropout",
}
_SUBMODULES = ("baselines", "datasets", "evaluation", "io", "plots")

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    if name in _SUBMODULES:
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*_HOMES, *_SUBMODULES]
