"""The peer pipeline: tomotopy's LDA over sentences, and VADER."""

import os
import re
import warnings

import polars as pl
import tomotopy
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

warnings.filterwarnings("ignore", "The training result may differ")


def lda_and_vader(reviews: pl.DataFrame, seed: int = 0, topics: int = 10, sweeps: int = 1000) -> pl.DataFrame:
    model, vader = tomotopy.LDAModel(k=topics, min_df=3, seed=seed), SentimentIntensityAnalyzer()
    sentences = []
    for doc_id, text in reviews.select("id", "text").iter_rows():
        for match in re.finditer(r"[^.!?\s][^.!?\n]*[.!?]*", text):
            words = [word for word in re.findall("[a-z]{2,}", match[0].lower()) if word not in ENGLISH_STOP_WORDS]
            score = vader.polarity_scores(match[0])["compound"]
            sentiment = "positive" if score >= 0.05 else "negative" if score <= -0.05 else "neutral"
            sentences.append((doc_id, match.start(), match.end(), sentiment, bool(words)))
            if words:
                model.add_doc(words)
    model.train(sweeps, workers=os.cpu_count())
    assert len(model.docs) == sum(has_words for *_, has_words in sentences)
    found = (str(document.get_topic_dist().argmax()) for document in model.docs)
    opinions = [(*sentence, next(found) if has_words else "other") for *sentence, has_words in sentences]
    return pl.DataFrame(opinions, ["doc_id", "start", "end", "sentiment", "aspect"], orient="row")
