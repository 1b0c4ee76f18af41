"""Kinds of fault that users have reported in other aspect, topic and sentiment tools."""

import zipfile

import pytest

import voxpop

MODELS = pytest.mark.parametrize("model", ["default", "discourse"])


@MODELS
def test_the_end_of_a_long_text_is_read(model):
    text = "We drove up on the Tuesday and parked behind the church. " * 80 + "The breakfast was awful."
    assert voxpop.analyze([text], model=model).opinions["end"].max() == len(text)
    assert voxpop.predict([{"text": text, "target": "breakfast"}])["sentiment"].item() == "negative"


def test_offsets_count_code_points_after_spaces_stars_and_joined_emoji():
    result = voxpop.analyze(
        ["   *** 👩‍👩‍👧 🇩🇰 e\u0301h, it’s tasty food, and İİ we don’t like the staff"], targets="food,staff"
    )
    text = result.documents["text"].item()
    assert [text[start:end] for start, end in result.opinions.select("start", "end").rows()] == ["food", "staff"]


def test_each_use_of_a_repeated_word_is_judged_alone():
    text = "The coffee in the bar was superb. The coffee in the room was disgusting."
    rows = [{"text": text, "start": start, "end": start + 6} for start in (text.index("coffee"), text.rindex("coffee"))]
    assert voxpop.predict(rows)["sentiment"].to_list() == ["positive", "negative"]


@MODELS
@pytest.mark.parametrize("count", [2, 36])
def test_a_tiny_corpus_with_a_nan_and_a_wordless_row(reviews, model, count):
    documents = voxpop.analyze([*reviews["text"].head(count), float("nan"), "!!!"], model=model).documents
    assert documents["status"].to_list() == ["ok"] * count + ["empty", "no_words"]


def test_a_run_reports_its_progress_to_the_end(reviews):
    steps = []
    voxpop.analyze(reviews.head(150), progress=lambda *step: steps.append(step))
    slow = [(done, total) for stage, done, total in steps if stage == "Finding aspects"]
    assert len(slow) > 2
    assert slow[-1][0] == slow[-1][1]


def test_training_takes_its_first_step_on_many_rows_without_pairing_them():
    class StopError(Exception):
        pass

    def stop(stage, done, total):
        raise StopError(total)

    rows = [
        {"text": f"Zinc, day {n}", "target": "zinc", "sentiment": ("positive", "negative")[n % 2]} for n in range(8000)
    ]
    with pytest.raises(StopError) as stopped:
        voxpop.train(rows, epochs=1, progress=stop)
    assert stopped.value.args[0] == 8000 / 16


def test_nothing_saved_is_a_pickle(result, tmp_path):
    result.save(tmp_path)
    files = [path for path in tmp_path.rglob("[!.]*") if path.is_file()]
    assert {path.suffix for path in files} == {".csv", ".html", ".json", ".parquet", ".safetensors"}
    assert not any(map(zipfile.is_zipfile, files))  # as torch's are


def test_no_one_aspect_swallows_a_corpus_on_one_subject(result):
    named = result.opinions.filter(result.opinions["aspect"] != "other")["aspect"]
    assert named.value_counts(normalize=True)["proportion"].max() < 0.4


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        ("I had no problem with it.", {"positive"}),
        ("No complaints.", {"positive"}),
        ("Nobody loves it.", {"negative"}),
        ("It is not the worst I have had.", {"neutral", "positive"}),
    ],
)
def test_negation(text, sides):
    assert voxpop.predict([text])["sentiment"].item() in sides
