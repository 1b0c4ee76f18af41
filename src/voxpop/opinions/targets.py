"""Opinions about targets: one for each mention."""

import os
from pathlib import Path

import polars as pl

from voxpop.errors import VoxpopError
from voxpop.labels import ANALYSED, DEFAULT, OPINION_COLUMNS
from voxpop.models.catalog import Model
from voxpop.models.encoder import relevance
from voxpop.models.encoder.adapters import shipped
from voxpop.models.encoder.aspects import AspectModel
from voxpop.models.encoder.targets import EncoderModel
from voxpop.models.examples import Examples, ModelWithTargets, TargetModel, predictions
from voxpop.models.fogh.lexicon import LexiconModel, built_in
from voxpop.models.lazaridou.model import DiscourseModel
from voxpop.reading.lexicons import read_lexicon
from voxpop.targets.matching import Matcher
from voxpop.text.sentences import sentence_around

LexiconSource = str | os.PathLike[str] | None


def target_model(model: str | Model, preset: object = None, lexicon: LexiconSource = None) -> TargetModel:
    """A model that needs no labels by its name, or a fitted model that can judge targets."""
    if model == DEFAULT:
        if preset not in (None, "default") or lexicon is not None:
            raise VoxpopError("--preset and --lexicon are for the theses' models; add --model, as in: --model lexicon")
        return EncoderModel(shipped())
    if isinstance(model, str):
        return LexiconModel(
            model, built_in(model) if lexicon is None else read_lexicon(Path(lexicon)), preset == "thesis"
        )
    if isinstance(model, DiscourseModel):
        raise VoxpopError(
            f"The model {model.name} finds aspects, not targets; choose default, lexicon or a trained model."
        )
    if preset is not None or lexicon is not None:
        raise VoxpopError("A saved model keeps its own settings; leave out --preset and --lexicon.")
    if isinstance(model, AspectModel):
        return EncoderModel(model.adapter)
    return model.model if isinstance(model, ModelWithTargets) else model


def find_opinions(chosen: ModelWithTargets, matcher: Matcher, documents: pl.DataFrame) -> pl.DataFrame:
    """The opinions of one partition of whole threads, each with its sentence as its `quote`."""
    texts = documents.select(pl.when(status=ANALYSED).then("text").otherwise(pl.lit(""))).to_series().to_list()
    mentions = matcher.find(texts).filter("counted")
    posts = documents.with_columns(readable=pl.col("status").is_in([ANALYSED, "repost"]))
    labels = judge(Examples.in_threads(posts, mentions), chosen.model, chosen.about)

    quotes = []
    for post, start, end in mentions[:, :3].iter_rows():
        first, last = sentence_around(texts[post], start, end)
        quotes.append((texts[post][start:end], texts[post][first:last], first))
    spans = pl.DataFrame(quotes, {"text": pl.String, "quote": pl.String, "quote_start": pl.Int64}, orient="row")
    found = mentions.with_columns(documents["doc_id"].gather(mentions["post"]), *spans, *labels, aspect="target")
    return found.select(*OPINION_COLUMNS, "quote", "quote_start", *(relevance.COLUMNS if chosen.about else ()))


def judge(examples: Examples, model: TargetModel, about: str | None) -> pl.DataFrame:
    labels = predictions(model, examples)
    return labels.hstack(relevance.judge(about, examples)) if about else labels


def check_topic(about: str | None) -> None:
    if about is not None and not (isinstance(about, str) and any(map(str.isalnum, about))):
        raise VoxpopError("--about names no topic; give a word or two, as in: --about diabetes")
