"""Repair text whose UTF-8 was once read in another encoding. A damaged "n't" would otherwise lose its negation."""

import re

import ftfy

# ftfy knows the single-byte mix-ups. Crawlers on Chinese systems make another: UTF-8 read as GBK.
_GBK_RUN = re.compile("[\u4e00-\u9fff\ue000-\uf8ff]+\\??")
_WESTERN = re.compile("[\x20-\x7e\xa0-\xff\u2010-\u2026€™]+")
_LOST_PUNCTUATION, _LOST_EURO = b"\xe2\x80?", b"\xe2\x82?"  # the last byte, and the character after it, became "?"


def repair(text: str) -> str:
    text = re.sub(r"(?<=\w)\x19(?=\w)", "’", text)
    if text.isascii():
        return text
    text = ftfy.fix_encoding(text)
    mostly_western = len(text.encode("ascii", "ignore")) > 0.8 * len(text)
    return _GBK_RUN.sub(_undo_gbk, text) if mostly_western else text


def _undo_gbk(match: re.Match[str]) -> str:
    stands_alone = match.string[match.start() - 1].isspace()
    data = match[0].encode("gb18030").replace(_LOST_EURO, "€?".encode())
    decoded = data.replace(_LOST_PUNCTUATION, "– ".encode() if stands_alone else b" ").decode(errors="replace")
    return decoded if _WESTERN.fullmatch(decoded) else match[0]
