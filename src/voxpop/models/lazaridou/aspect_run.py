"""The aspect-only run: the same sampler with one sentiment and no discourse. It sets the word prior."""

import numpy as np
from scipy.special import xlogy

from voxpop.compiled import Doubles, Ints
from voxpop.models.chain import CLASSES
from voxpop.models.lazaridou.corpus import Corpus
from voxpop.models.lazaridou.priors import Priors
from voxpop.models.lazaridou.sampler import Sampler
from voxpop.models.lazaridou.settings import Settings
from voxpop.models.lazaridou.vocabulary import Vocabulary
from voxpop.text.wordlists import BARE_OPINIONS
from voxpop.work import Workers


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
    counts = np.bincount(topical.terms, minlength=vocabulary.plain.max(initial=0) + 1) + 1

    def run(start: Ints, size: int, stage: str) -> tuple[Ints, Doubles]:
        priors = Priors(
            words=np.full((len(counts), size, 1), settings.smoothing),
            document=settings.document_prior,
            stars=np.ones((1, 1)),
            classes=np.ones(len(CLASSES)),
            concentration=1,
            cue_base=np.ones(1),
            term_shares=counts / counts.sum(),
            cue_shares=np.ones(1),
            experts=None,
        )
        sampler = Sampler(topical, priors, start, seed)
        tallies = sampler.run(settings.most_sweeps, settings.tolerance, workers, stage)
        return sampler.state.pairs.astype(np.int32), tallies.words[:, :, 0]

    # From a random start, the sampler splits large aspects and loses small ones. Merging finer drafts avoids that.
    drafts = max(aspects, settings.draft_aspects)
    found = seed.integers(drafts, size=len(corpus.cues), dtype=np.int32)
    if drafts > aspects:
        found, words = run(found, drafts, "Drafting aspects")
        found = _merge(words.T.copy(), aspects)[found]
    return run(found, aspects, "Finding aspects")[0]


def _merge(words: Doubles, aspects: int) -> Ints:
    """Each draft's aspect, after repeatedly joining the two drafts whose union loses the least likelihood."""

    def cost(counts: Doubles) -> float:
        return float(xlogy(counts.sum(), counts.sum()) - xlogy(counts, counts).sum())

    def loss(a: int, b: int) -> float:
        return cost(words[a] + words[b]) - costs[a] - costs[b]

    labels, costs = np.arange(len(words)), [cost(row) for row in words]
    losses = {(a, b): loss(a, b) for b in range(len(words)) for a in range(b)}
    for _ in range(len(words) - aspects):
        kept, gone = min(losses, key=losses.__getitem__)
        words[kept] += words[gone]
        labels[labels == gone], costs[kept] = kept, cost(words[kept])
        losses = {pair: loss(*pair) if kept in pair else old for pair, old in losses.items() if gone not in pair}
    return np.unique(labels, return_inverse=True)[1].astype(np.int32)
