"""The look that all figures share, and their labels kept as text."""

from typing import Any

from domain.characters import on_one_line

type Drawing = dict[str, Any]  # Plotly's `data` and `layout`, with plain lists for arrays

# Mid-tones, which read on white and on near-black, and stay apart for colour-blind readers.
COLOURS = ("#2f86c8", "#d9771c", "#1a9e77", "#c267a5", "#8a7be0", "#a8921a")
GREY, FAINT, CLEAR = "#76818d", "rgba(128,138,150,0.22)", "rgba(0,0,0,0)"

_LABELS = frozenset({"name", "text", "ticktext", "hovertext", "label"})
# Plotly reads tags, $formulas$ and %{variables} in a label, but shows an entity as its character.
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "$": "&#36;", "%": "&#37;"})
_AXIS = {"automargin": True, "gridcolor": FAINT, "zeroline": False, "fixedrange": True}


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def styled(drawing: Drawing, ink: str = GREY) -> Drawing:
    """Users' text belongs under one of the keys in _LABELS, so categories go in `ticktext`."""
    own = drawing.get("layout", {})
    layout = {
        "template": {"layout": {"colorway": COLOURS}},
        "font": {"color": ink, "family": "system-ui, sans-serif", "size": 13},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "height": 340,
        "margin": {"l": 10, "r": 20, "t": 30, "b": 10},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    }
    axes = {axis: _AXIS | own.get(axis, {}) for axis in ("xaxis", "yaxis")}
    return {"data": _verbatim(drawing["data"]), "layout": _verbatim(layout | own | axes)}


def _verbatim(part: Any, *, is_label: bool = False) -> Any:
    if isinstance(part, dict):
        return {key: _verbatim(value, is_label=key in _LABELS) for key, value in part.items()}
    if isinstance(part, list | tuple):
        return [_verbatim(each, is_label=is_label) for each in part]
    return on_one_line(part).translate(_ENTITIES) if is_label and isinstance(part, str) else part
