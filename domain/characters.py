"""Text that any file, page or terminal can hold."""

import re

_BROKEN = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def repaired(text: str) -> str:
    """Half an emoji cannot be encoded, and a terminal would obey a control character."""
    # Vertical tab and form feed are the line and page breaks of text pasted from Word.
    return _BROKEN.sub("\ufffd", text).replace("\v", "\n").replace("\f", "\n")


def on_one_line(text: str) -> str:
    return " ".join(repaired(text).split())
