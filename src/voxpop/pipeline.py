"""The pipeline: read, clean, find opinions about aspects or targets, summarise."""

from collections.abc import Mapping

import polars as pl

from voxpop import partitions
from voxpop.cleaning.documents import build_documents, with_own_columns
from voxpop.errors import VoxpopError
from voxpop.labels import ANALYSED
from voxpop.models.catalog import ASPECT_MODELS, Model
from voxpop.models.examples import ModelWithTargets
from voxpop.models.fogh.settings import LEXICONS
from voxpop.models.lazaridou.fitting import fit
from voxpop.models.lazaridou.model import DiscourseModel
from voxpop.models.lazaridou.settings import PRESETS, Settings
from voxpop.opinions import aspects as of_aspects
from voxpop.opinions import targets as of_targets
from voxpop.options import check_choice, check_number, check_seed
from voxpop.reading.sources import Source, read
from voxpop.result import Result, Run
from voxpop.storage.model import ModelSource, name_or_model
from voxpop.summary import summarize
from voxpop.targets.lists import TargetSource, read_targets
from voxpop.targets.matching import Matcher
from voxpop.text.words import count_simplified
from voxpop.work import Progress, Workers

MOST_ASPECTS = 80


def analyze(
    source: Source,
    *,
    aspects: int | None = None,
    targets: TargetSource | None = None,
    model: ModelSource | None = None,
    preset: str | Settings | None = None,
    lexicon: of_targets.LexiconSource = None,
    columns: Mapping[str, str] | None = None,
    rating_scale: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Result:
    """Find what the texts in `source` say, and about what. docs/reference.md describes each argument."""
    check_number("--aspects", aspects, 1, MOST_ASPECTS)
    check_number("--rating-scale", rating_scale, 2, 1000)
    check_number("--workers", workers, 1, 1024)
    check_seed(seed)
    if not isinstance(preset, Settings):
        check_choice("preset", preset, PRESETS)
    chosen = _choose_model(model, aspects, targets, preset, lexicon)

    with Workers(workers, progress) as pool:
        pool.report("Reading", 0, 2)
        rows = read(source, columns or {}, rating_scale)
        pool.report("Reading", 1, 2)
        documents, removed = build_documents(rows, forum=isinstance(chosen, ModelWithTargets))
        pool.report("Reading", 2, 2)
        wanted = documents.filter(status=ANALYSED)
        if isinstance(chosen, ModelWithTargets):
            opinions, simplified = _about_targets(documents, chosen, pool), count_simplified(wanted["text"])
        else:
            if isinstance(chosen, str):
                settings = preset if isinstance(preset, Settings) else PRESETS[preset or "default"]
                sample = of_aspects.fitting_sample(wanted, seed, pool)
                chosen = fit(*sample, aspects, chosen == "discourse", settings, seed, pool)
                del sample
            opinions, simplified = _about_aspects(wanted, chosen, pool), {}
            wordless = (pl.col("status") == ANALYSED) & ~pl.col("doc_id").is_in(opinions["doc_id"].unique().implode())
            documents = documents.with_columns(status=pl.when(wordless).then(pl.lit("no_words")).otherwise("status"))

    summary = summarize(opinions, documents.select("doc_id", "author"), chosen.aspects)
    run = Run(int(seed), rows.roles, rows.rating_scale, removed, simplified)
    return Result(with_own_columns(documents, rows), opinions, summary, chosen, run)


def _about_aspects(documents: pl.DataFrame, model: DiscourseModel, pool: Workers) -> pl.DataFrame:
    parts = partitions.of_documents(documents)
    return pl.concat(pool.map(lambda part: of_aspects.find_opinions(part, model), parts, "Labelling"))


def _about_targets(documents: pl.DataFrame, chosen: ModelWithTargets, pool: Workers) -> pl.DataFrame:
    matcher, parts = Matcher(chosen.targets), partitions.of_threads(documents)
    found = pl.concat(pool.map(lambda part: of_targets.find_opinions(part, matcher, chosen.model), parts, "Labelling"))
    return documents.select("doc_id").join(found, on="doc_id", maintain_order="left_right")


def _choose_model(
    source: ModelSource | None,
    aspects: int | None,
    targets: TargetSource | None,
    preset: object,
    lexicon: of_targets.LexiconSource,
) -> str | DiscourseModel | ModelWithTargets:
    """The name of an aspect model that is still to be fitted, or a model that is ready."""
    default = "discourse" if targets is None else "lexicon"
    model: str | Model = name_or_model(default if source is None else source, (*ASPECT_MODELS, *LEXICONS))
    if isinstance(model, DiscourseModel) or model in ASPECT_MODELS:
        if targets is not None or lexicon is not None:
            raise VoxpopError("This model finds aspects; for --targets, choose lexicon or a model that you trained.")
        if not isinstance(model, DiscourseModel):
            return str(model)
        if aspects not in (None, len(model.aspects)) or preset is not None:
            raise VoxpopError("A saved model keeps its own aspects and settings; leave out --aspects and --preset.")
        return model

    if aspects is not None:
        raise VoxpopError("--aspects does not go with targets or their models; give one or the other.")
    judge = of_targets.target_model(model, preset, lexicon)
    if judge.label == "relevant":
        raise VoxpopError("This model judges relatedness, not sentiment; use it with voxpop predict.")
    if targets is not None:
        return ModelWithTargets(judge, read_targets(targets))
    if isinstance(model, ModelWithTargets):
        return model
    raise VoxpopError(f"The model {judge.name} judges named targets; add --targets, as in: --targets supplements")
