"""The words on a film that say how it was taken, which a reader needs."""

import re

SIDES = "L R LT RT LI RE LEFT RIGHT LINKS RECHTS"
TECHNIQUE = (
    "AP PA LAT LATERAL LATERAAL OBL OBLIQUE AXIAL AXIAAL SEITLICH SUPINE PRONE ERECT UPRIGHT STANDING "
    "WEIGHT BEARING WB PORTABLE MOBILE HBL CROSS TABLE STAAND LIGGEND BELAST STEHEND LIEGEND LIEGEN IM"
)
MARKER_WORD = "|".join(f"{SIDES} {TECHNIQUE}".split())
# The reader may drop the space beside a side's letter.
MARKER = re.compile(rf"[LR]?(?:{MARKER_WORD})|(?:{MARKER_WORD})[LR]|[LR].|.[LR]")
MAX_INITIALS = 3


def is_marker(text: str) -> bool:
    """A lead side marker often carries the radiographer's initials or number, too close to mask apart."""
    words = re.findall(r"[^\W\d_]+|\d+", text.upper())
    others = "".join(word for word in words if not MARKER.fullmatch(word))
    has_side = re.search(r"(?<![^\W\d])[LR](?![^\W\d]|\.)", text)  # with a full stop, it is an initial
    return bool(words) and (not others or (len(others) <= MAX_INITIALS and bool(has_side)))
