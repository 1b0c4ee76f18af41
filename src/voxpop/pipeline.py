"""The pipeline: read, clean, find opinions about aspects or targets, summarise."""

from collections.abc import Iterable, Mapping

import polars as pl

from voxpop import partitions
from voxpop.choosing import Choice, choose_model
from voxpop.cleaning.documents import build_documents, with_own_columns
from voxpop.cleaning.language import with_language_status
from voxpop.insights.facets import choose_columns
from voxpop.labels import ANALYSED, LAYOUT
from voxpop.models.encoder.adapters import Adapter
from voxpop.models.encoder.aspects import AspectModel
from voxpop.models.encoder.targets import EncoderModel
from voxpop.models.examples import ModelWithTargets
from voxpop.models.lazaridou.fitting import fit
from voxpop.models.lazaridou.model import DiscourseModel
from voxpop.models.lazaridou.settings import PRESETS, Settings
from voxpop.opinions import aspects as of_aspects
from voxpop.opinions import encoded
from voxpop.opinions import targets as of_targets
from voxpop.opinions.aspect_lists import AspectSource, Seeds, read_aspects
from voxpop.options import check_choice, check_number, check_seed
from voxpop.reading.dates import ORDERS
from voxpop.reading.sources import Source, read
from voxpop.result import Result, Run
from voxpop.storage.model import ModelSource
from voxpop.targets.files import NameSource
from voxpop.targets.matching import Matcher
from voxpop.text.words import count_simplified
from voxpop.work import Progress, Workers


def analyze(
    source: Source,
    *,
    aspects: AspectSource = None,
    targets: NameSource | None = None,
    about: str | None = None,
    by: str | Iterable[str] | None = None,
    model: ModelSource | None = None,
    preset: str | Settings | None = None,
    lexicon: of_targets.LexiconSource = None,
    columns: Mapping[str, str] | None = None,
    rating_scale: int | None = None,
    date_order: str | None = None,
    seed: int = 0,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Result:
    """Find what the texts in `source` say, and about what. docs/reference.md describes each argument."""
    wanted = read_aspects(aspects)
    check_number("--rating-scale", rating_scale, 2, 1000)
    check_number("--workers", workers, 1, 1024)
    check_choice("date order", date_order, ORDERS)
    check_seed(seed)
    if not isinstance(preset, Settings):
        check_choice("preset", preset, PRESETS)
    chosen = choose_model(model, wanted, targets, about, preset, lexicon)
    given = _as_given(chosen, wanted, preset, lexicon)

    with Workers(workers, progress) as pool:
        pool.report("Reading", 0, 2)
        rows = read(source, columns or {}, rating_scale, date_order)
        compared = choose_columns(by, rows.own.drop(rows.roles["text"]))
        pool.report("Reading", 1, 2)
        documents, removed = build_documents(rows, forum=isinstance(chosen, ModelWithTargets))
        if _uses_encoder(chosen):
            documents = with_language_status(documents, needs_english=isinstance(chosen, Adapter))
        pool.report("Reading", 2, 2)

        analysed, simplified = documents.filter(status=ANALYSED), {}
        if isinstance(chosen, ModelWithTargets):
            opinions = _about_targets(documents, chosen, pool)
            simplified = {} if _uses_encoder(chosen) else count_simplified(analysed["text"])
        elif isinstance(chosen, Adapter):
            chosen, opinions = encoded.fit_and_apply(analysed, chosen, wanted, seed, pool)
        elif isinstance(chosen, AspectModel):
            opinions = encoded.apply(analysed, chosen, pool)
        else:
            if isinstance(chosen, str):
                settings = preset if isinstance(preset, Settings) else PRESETS[preset or "default"]
                sample = of_aspects.fitting_sample(analysed, seed, pool)
                chosen = fit(
                    *sample, wanted if isinstance(wanted, int) else None, chosen == "discourse", settings, seed, pool
                )
                del sample
            opinions = _about_aspects(analysed, chosen, pool)

    if not isinstance(chosen, ModelWithTargets):
        wordless = (pl.col("status") == ANALYSED) & ~pl.col("doc_id").is_in(opinions["doc_id"].unique().implode())
        documents = documents.with_columns(status=pl.when(wordless).then(pl.lit("no_words")).otherwise("status"))
    given |= {LAYOUT: ", ".join(rows.layouts)} if rows.layouts else {}
    run = Run(int(seed), rows.roles, rows.rating_scale, removed, simplified, compared, given, rows.notes)
    return Result.of(with_own_columns(documents, rows), opinions, chosen, run)


def _as_given(chosen: Choice, aspects: int | Seeds | None, preset: object, lexicon: object) -> dict[str, str]:
    """The settings, for the report's accounting."""
    ways = {type(None): "discovered", int: f"discovered, {aspects} asked for", dict: "named"}
    way = "those of a saved model" if isinstance(chosen, AspectModel | DiscourseModel) else ways[type(aspects)]
    settings = {
        "Aspects": None if isinstance(chosen, ModelWithTargets) else way,
        "Preset": "your own" if isinstance(preset, Settings) else preset,
        "Lexicon": lexicon and "your own",
    }
    return {name: str(value) for name, value in settings.items() if value}


def _uses_encoder(chosen: Choice) -> bool:
    return isinstance(
        chosen.model if isinstance(chosen, ModelWithTargets) else chosen, Adapter | AspectModel | EncoderModel
    )


def _about_aspects(documents: pl.DataFrame, model: DiscourseModel, pool: Workers) -> pl.DataFrame:
    parts = partitions.of_documents(documents)
    return pl.concat(pool.map(lambda part: of_aspects.find_opinions(part, model), parts, "Labelling"))


def _about_targets(documents: pl.DataFrame, chosen: ModelWithTargets, pool: Workers) -> pl.DataFrame:
    matcher = Matcher(chosen.targets)
    parts = partitions.of_threads(documents, partitions.FOR_MENTIONS if _uses_encoder(chosen) else None)
    found = pl.concat(pool.map(lambda part: of_targets.find_opinions(part, matcher, chosen), parts, "Labelling"))
    return documents.select("doc_id").join(found, on="doc_id", maintain_order="left_right")
