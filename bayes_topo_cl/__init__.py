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
    from .contrastive.infonce import info_nce as info_nce
    from .estimators.base import load as load
    from .estimators.classifier import PosteriorClassifier as PosteriorClassifier
    from .estimators.dgcl import DGCL as DGCL
    from .estimators.labels import suggest_labels as suggest_labels
    from .estimators.scl import SCL as SCL
    from .estimators.vgcl import VGCL as VGCL
    from .simplicial.dropout import spectral_dropout as spectral_dropout
    from .simplicial.hodge import SimplicialComplex as SimplicialComplex

# PyG 2.8.1 sets this off on import, through code that we never call. It goes when
# the upper bound on torch in settings.ini does.
warnings.filterwarnings("ignore", "`torch.jit.script` is", FutureWarning)

_HOMES = {
    "VGCL": "estimators.vgcl",
    "SCL": "estimators.scl",
    "DGCL": "estimators.dgcl",
    "load": "estimators.base",
    "PosteriorClassifier": "estimators.classifier",
    "suggest_labels": "estimators.labels",
    "info_nce": "contrastive.infonce",
    "SimplicialComplex": "simplicial.hodge",
    "spectral_dropout": "simplicial.dropout",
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
