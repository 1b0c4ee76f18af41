import html
import re

import polars as pl

import voxpop


def page_of(result, folder):
    result.save(folder)
    return (folder / "report.html").read_text(encoding="utf-8")


def test_every_bar_has_the_summarys_count_and_leads_to_its_quotes(result, tmp_path):
    page = page_of(result, tmp_path)
    bars = re.findall(r'aria-label="(.+): (\d+) (\w+)"\s+href="#([\w-]+)"', page)
    expected = result.summary.unpivot(["negative", "neutral", "positive"], index="aspect").filter(pl.col("value") > 0)
    assert {(html.unescape(aspect), side, int(count)) for aspect, count, side, _ in bars} == set(expected.rows())
    for aspect, _, side, anchor in bars:
        panel = re.search(rf'<article id="{anchor}".*?</article>', page, re.DOTALL)[0]
        opinions = result.opinions.filter(aspect=html.unescape(aspect))
        allowed = opinions if side == "neutral" else opinions.filter(sentiment=side)
        quotes = re.findall("<blockquote>(.*?)</blockquote>", panel)
        assert quotes
        assert all(allowed["text"].str.starts_with(html.unescape(quote)).any() for quote in quotes)


def test_users_text_stays_text_and_other_columns_stay_out(tmp_path):
    attack = "<svg onload=alert(1)> {{ 7 * 7 }}"
    frame = pl.DataFrame({"text": [f"Awful {attack}"], "item": attack, "id": attack, "email": "a@b.example"})
    page = page_of(voxpop.analyze(frame), tmp_path)
    assert html.escape(attack) in page
    assert "<svg" not in page
    assert "a@b.example" not in page
    assert not re.search(r"<script|https?:|src=", page)
