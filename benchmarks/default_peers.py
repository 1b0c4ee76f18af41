"""What the default model replaces, as commands. They need `pip install bertopic polars`.

python default_peers.py topics REVIEWS.jsonl OUT.parquet    BERTopic and DistilBERT's sentiment, on sentences
python default_peers.py targets ROWS.jsonl OUT.parquet      a base-size transformer, one pass for each target
"""

import re
import sys

import polars as pl


def topics(reviews):
    from bertopic import BERTopic
    from transformers import pipeline

    sentences = [match[0] for text in reviews["text"] for match in re.finditer(r"[^.!?\s][^.!?\n]*[.!?]*", text)]
    found, _ = BERTopic().fit_transform(sentences)
    judge = pipeline("sentiment-analysis", "distilbert/distilbert-base-uncased-finetuned-sst-2-english")
    # In order of length, so that batches need little padding: quicker than the pipeline's default of one at a time
    table = pl.DataFrame({"text": sentences, "topic": found}).sort(pl.col("text").str.len_chars())
    labels = judge(table["text"].to_list(), batch_size=32, truncation=True)
    return table.with_columns(sentiment=pl.Series(label["label"] for label in labels))


def targets(rows):
    """PyABSA's shape of model and input: DeBERTa-v3-base, and text with target padded to 80 tokens.

    The weights are random, which takes the same time, and PyABSA's own further layers are left out.
    """
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer, DebertaV2Config

    sizes = {"hidden_size": 768, "num_hidden_layers": 12, "num_attention_heads": 12, "intermediate_size": 3072}
    positions = {"relative_attention": True, "position_buckets": 256, "pos_att_type": "p2c|c2p", "share_att_key": True}
    config = DebertaV2Config(num_labels=3, position_biased_input=False, **sizes, **positions)
    model = AutoModelForSequenceClassification.from_config(config).eval()
    tokenizer = AutoTokenizer.from_pretrained("sentence-transformers/all-MiniLM-L6-v2")
    labels = []
    for batch in rows.iter_slices(32):
        pairs = batch["text"].to_list(), batch["target"].to_list()
        inputs = tokenizer(*pairs, padding="max_length", max_length=80, truncation=True, return_tensors="pt")
        with torch.inference_mode():
            labels += model(inputs["input_ids"], inputs["attention_mask"]).logits.argmax(1).tolist()
    return rows.with_columns(predicted=pl.Series(labels))


if __name__ == "__main__":
    job, source, out = sys.argv[1:]
    {"topics": topics, "targets": targets}[job](pl.read_ndjson(source)).write_parquet(out)
