"""From a report with HTML in it to its text. A `<` is markup only where it opens a tag that HTML has."""

import html
import re

_BLOCKS = "p|div|br|hr|li|ul|ol|dl|dt|dd|tr|table|h[1-6]|pre|blockquote|section|article|header|footer|center"
_OTHERS = (
    "a|b|i|u|s|em|strong|span|font|sub|sup|small|big|mark|code|tt|label|img|td|th|tbody|thead|tfoot|caption|"
    "col|colgroup|html|head|body|meta|link|[a-z]:[a-z]+"
)
_ATTRIBUTES = r"""(?:\s++[\w:-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]++)|\s++nowrap)*+\s*+/?"""
_MARKUP = re.compile(
    rf"<(?:/?(?P<block>{_BLOCKS})|/?(?P<inline>{_OTHERS})){_ATTRIBUTES}>"
    r"|<(?P<hidden>script|style|title)(?:\s[^<>]*+)?>.*?(?:</(?P=hidden)\s*>|\Z)"
    r"|<!--.*?(?:-->|\Z)|<(?:!doctype|\?xml)[^<>]*+>",
    re.IGNORECASE | re.DOTALL,
)
_ENTITY = re.compile(r"&(?:[a-zA-Z][a-zA-Z0-9]{1,30}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")


def plain_text(report: str) -> str:
    text, tags = _MARKUP.subn(_replacement, report) if "<" in report else (report, 0)
    if "&" in text:
        text = _ENTITY.sub(_character, text)
    if not tags:
        return text
    lines = (" ".join(line.split()) for line in text.splitlines())
    return "\n".join(filter(None, lines))


def _replacement(tag: re.Match[str]) -> str:
    if tag["block"]:
        return "\n"
    is_cell = (tag["inline"] or "").lower() in {"td", "th"}
    # "<b>Findings</b>No fracture" is two words, and "<b>F</b>racture" is one.
    text, (start, end) = tag.string, tag.span()
    ends_word = text[start - 1 : start].islower() and text[end : end + 1].isupper()
    return " " if is_cell or ends_word else ""


def _character(entity: re.Match[str]) -> str:
    # html.unescape also takes a known name from the front of an unknown one, as in "&notable;".
    character = html.unescape(entity[0])
    return character if len(character) <= 2 else entity[0]
