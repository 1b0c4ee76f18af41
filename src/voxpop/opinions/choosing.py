"""Which model `analyze` runs, given its options."""

from dataclasses import replace

from voxpop.errors import VoxpopError
from voxpop.labels import DEFAULT
from voxpop.models.catalog import ASPECT_MODELS, Model
from voxpop.models.encoder.adapters import Adapter
from voxpop.models.encoder.aspects import AspectModel
from voxpop.models.encoder.bases import SMALL
from voxpop.models.encoder.targets import EncoderModel
from voxpop.models.examples import ModelWithTargets
from voxpop.models.fogh.settings import LEXICONS
from voxpop.models.lazaridou.model import DiscourseModel
from voxpop.opinions.aspect_lists import Seeds
from voxpop.opinions.targets import LexiconSource, check_topic, target_model
from voxpop.storage.model import ModelSource, name_or_model
from voxpop.targets.files import NameSource
from voxpop.targets.lists import read_targets

# A model that is ready, or what one is still to be fitted from: an adapter, or the name of a sampled model
Choice = AspectModel | DiscourseModel | ModelWithTargets | Adapter | str


def choose_model(
    source: ModelSource | None,
    aspects: int | Seeds | None,
    targets: NameSource | None,
    about: str | None,
    preset: object,
    lexicon: LexiconSource,
) -> Choice:
    check_topic(about)
    model: str | Model = name_or_model(DEFAULT if source is None else source, (DEFAULT, *ASPECT_MODELS, *LEXICONS))
    if about and targets is None and not isinstance(model, ModelWithTargets):
        raise VoxpopError("--about judges mentions of targets; add them, as in: --targets supplements")
    if isinstance(model, DiscourseModel) or model in ASPECT_MODELS:
        if targets is not None or lexicon is not None:
            raise VoxpopError("This model finds aspects; for --targets, leave out --model, or choose lexicon.")
        if isinstance(model, DiscourseModel):
            return _as_saved(model, aspects, preset)
        if isinstance(aspects, dict):
            raise VoxpopError(f"{model} finds its own aspects; give --aspects a number, or leave out --model.")
        return str(model)

    judge = target_model(model, preset, lexicon)
    if judge.label == "relevant":
        raise VoxpopError("This model judges relatedness, not sentiment; use it with voxpop predict.")
    if targets is not None or isinstance(model, ModelWithTargets):
        if aspects is not None:
            raise VoxpopError("--aspects does not go with targets or their models; give one or the other.")
        saved = model if isinstance(model, ModelWithTargets) else ModelWithTargets(judge, {})
        saved = saved if targets is None else replace(saved, targets=read_targets(targets), renamed={})
        return replace(saved, about=about or saved.about)
    if isinstance(model, AspectModel):
        return _as_saved(model, aspects, preset)
    if isinstance(judge, EncoderModel) and judge.adapter.base == SMALL:
        return judge.adapter
    raise VoxpopError("This model judges only named targets; add --targets, as in: --targets supplements")


def _as_saved(model: AspectModel | DiscourseModel, aspects: int | Seeds | None, preset: object) -> Choice:
    if aspects not in (None, len(model.aspects)) or preset is not None:
        raise VoxpopError("A saved model keeps its own aspects and settings; leave out --aspects and --preset.")
    return model
