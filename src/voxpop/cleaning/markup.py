"""Remove what a web page or a scraper left in a text. Plain prose stays exactly as typed."""

import html
import re

import polars as pl

from voxpop.cleaning.mojibake import repair

_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s<>"']+))*\s*/?"""
_BLOCKS = "br|p|div|li|ul|ol|tr|td|th|table|tbody|h[1-6]|blockquote|hr|pre|html|body"
_INLINE = "a|b|i|u|s|em|strong|span|font|img|sup|sub|small|big|code|mark|input|video|wbr"
_LITERAL = r"""(?:\d+|'[^'\n]{0,200}'|"[^"\n]{0,200}"|this|true|false|null)"""
_CALL = r"(?<![a-z])[a-z]{2,30}(?:[A-Z][a-z]{1,30}){1,6}"
_LINK_LABEL = "(?:(?:Read|Show|See) (?:[Mm]ore|[Ll]ess)|More(?: photos)?)"

_REMOVALS = [
    (r"(?is)<(script|style)\b[^<>]*>[^<]*</\1>|<!--[^<>]*-->", ""),
    (rf"(?i)</?(?:{_INLINE}){_ATTRIBUTES}>", ""),
    (rf"(?i)</?(?:{_BLOCKS}){_ATTRIBUTES}>", "\n"),
    # A link's JavaScript, such as openPanel(12, 'full');
    (rf"(?:javascript:)?{_CALL}\({_LITERAL}(?:, ?{_LITERAL})*\);", ""),
    # An entity or a tag whose first character was lost to mojibake
    (r"[?\ufffd]?(?<!&)#x[0-9a-fA-F]{2,5};", ""),
    (r"[?\ufffd]?(?<!<)(?:br ?/|/p)>", "\n"),
    # The label of a link that followed the text
    (r"(?:(?<=\s\s|… )|(?<=[\n…])|(?<=\.\.\.)|(?<=\.\.\. ))" + _LINK_LABEL + r"\s*\Z", ""),
]
_PATTERNS = [(re.compile(pattern), replacement) for pattern, replacement in _REMOVALS]
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]{2,10}\d{0,2});")
# Only texts that match this can need any of the work above.
_SUSPECT = r"<[A-Za-z/!]|[&#]#?\w+;|\);|(?:[Mm]ore|[Ll]ess|photos)\s*$|[\x19\xc2\xc3\xe2\xf0\p{Han}]"


def readable(texts: pl.Series) -> pl.Series:
    suspects = texts.str.contains(_SUSPECT).arg_true()
    return texts.clone().scatter(suspects, pl.Series([_clean(text) for text in texts[suspects]], dtype=pl.String))


def _clean(typed: str) -> str:
    text = repair(typed)
    for pattern, replacement in _PATTERNS:
        text = pattern.sub(replacement, text)
    text = _ENTITY.sub(_decode_entity, text)
    return typed if text == typed else re.sub(r"\n\s*\n", "\n\n", text).strip()


def _decode_entity(match: re.Match[str]) -> str:
    # html.unescape also decodes a known prefix, and would read "&notes;" as "¬es;".
    decoded = html.unescape(f"&{match[1]};")
    return decoded if len(decoded) == 1 else match[0]
