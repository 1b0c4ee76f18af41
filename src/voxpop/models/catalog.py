"""Every model by name, and how each is rebuilt from plain data."""

import hashlib
import json
from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from voxpop.extras import require_extra
from voxpop.labels import DEFAULT
from voxpop.models.encoder.aspects import AspectModel
from voxpop.models.encoder.targets import EncoderModel
from voxpop.models.examples import Data, ModelWithTargets, TargetModel
from voxpop.models.fogh.lexicon import LexiconModel
from voxpop.models.fogh.settings import LEXICONS, LSTMS, PARAGRAPH_MODELS
from voxpop.models.lazaridou.model import DiscourseModel

ASPECT_MODELS = ("discourse", "sentasp")
TRAINED_MODELS = (*PARAGRAPH_MODELS, *LSTMS)

AnalysisModel = AspectModel | DiscourseModel | ModelWithTargets  # what a result holds
Model = AnalysisModel | TargetModel


def to_data(model: Model) -> Data:
    values, arrays = model.to_data()
    return values | ({"renamed": model.renamed} if isinstance(model, AnalysisModel) else {}), arrays


def digest(model: Model) -> str:
    values, arrays = model.to_data()
    content = hashlib.sha256(json.dumps(values, sort_keys=True).encode())
    for name in sorted(arrays):
        content.update(arrays[name].tobytes())
    return content.hexdigest()


def from_data(values: dict[str, Any], arrays: dict[str, NDArray[Any]]) -> Model:
    model = _as_fitted(values, arrays)
    return replace(model, renamed=dict(values.get("renamed", {}))) if isinstance(model, AnalysisModel) else model


def _as_fitted(values: dict[str, Any], arrays: dict[str, NDArray[Any]]) -> Model:
    name = values["name"]
    if name in ASPECT_MODELS:
        return DiscourseModel.from_data(values, arrays)
    if name == DEFAULT and "aspects" in values:
        return AspectModel.from_data(values, arrays)
    model: TargetModel
    if name == DEFAULT:
        model = EncoderModel.from_data(values, arrays)
    elif name in LEXICONS:
        model = LexiconModel(name, values["words"], values["whole_post"])
    elif name in TRAINED_MODELS:
        require_extra("train", f"The model {name}")
        if name in LSTMS:
            from voxpop.models.fogh.lstm import LstmModel

            model = LstmModel.from_data(values, arrays)
        else:
            from voxpop.models.fogh.paragraph_models import ParagraphModel

            model = ParagraphModel.from_data(values, arrays)
    else:
        raise ValueError(f"there is no model {name}")
    return ModelWithTargets(model, values["targets"], values.get("about")) if "targets" in values else model
