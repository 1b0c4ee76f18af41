"""The aspect-only run: the same sampler with one sentiment and no discourse. It sets the word prior."""

import numpy as np

from voxpop.compiled import Ints
from voxpop.models.chain import CLASSES
from voxpop.models.lazaridou.corpus import Corpus
from voxpop.models.lazaridou.priors import Priors
from voxpop.models.lazaridou.sampler import Sampler
from voxpop.models.lazaridou.settings import Settings
from voxpop.models.lazaridou.vocabulary import Vocabulary
from voxpop.text.wordlists import BARE_OPINIONS
from voxpop.work.workers import Workers


def find_aspects(
    corpus: Corpus,
    vocabulary: Vocabulary,
    aspects: int,
    settings: Settings,
    seed: np.random.Generator,
    workers: Workers,
) -> Ints:
    """Each segment's aspect."""
    # "Great" and "not" would gather segments by mood, which is the next run's job.
    bare = np.array([term in BARE_OPINIONS and not settings.all_words for term in vocabulary.terms], bool)
    topical = corpus.renamed(np.where(bare[vocabulary.plain], -1, vocabulary.plain))
    topical = topical._replace(stars=np.zeros_like(corpus.stars), cues=np.zeros_like(corpus.cues))
    counts = np.bincount(topical.terms, minlength=1) + 1
    priors = Priors(
        words=np.full((len(counts), aspects, 1), settings.smoothing),
        document=settings.document_prior,
        stars=np.ones((1, 1)),
        classes=np.ones(len(CLASSES)),
        concentration=1,
        cue_base=np.ones(1),
        term_shares=counts / counts.sum(),
        cue_shares=np.ones(1),
        experts=None,
    )
    sampler = Sampler(topical, priors, seed.integers(aspects, size=len(corpus.cues), dtype=np.int32), seed)
    sampler.run(settings.most_sweeps, settings.tolerance, workers, "Finding aspects")
    return sampler.state.pairs.astype(np.int32)
