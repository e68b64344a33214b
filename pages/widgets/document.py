"""A document on a page, from the same blocks as its HTML report."""

from functools import cache

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from core.documents import Chart, Document, block_html
from pages.widgets.markup import mount, static


def document(content: Document, *, charts_can_wait: bool = False) -> None:
    """Plotly stalls the browser, so charts far down may wait for the reader. The page then runs again."""
    html: list[str] = []
    with st.container(width=1000):
        for position, block in enumerate(content.blocks, start=1):
            html.append(block_html(block))
            key = f"document_{position}"
            if isinstance(block, Chart) or position == len(content.blocks):
                mount("markup", key=key, html=f'<div class="document">{"".join(html)}</div>')
                html.clear()
            if not isinstance(block, Chart):
                continue
            if charts_can_wait and not _is_reached(after=key):
                st.empty()  # so that nothing below changes its place when the chart comes
            else:
                st.plotly_chart(
                    block.figure, theme=None, key=f"chart_{position}", config={"displaylogo": False}
                )


def _is_reached(*, after: str) -> bool:
    state = _sight()(key=f"after_{after}", data={"after": after}, on_reached_change=lambda: None)
    return bool(state.get("reached"))


@cache
def _sight() -> ComponentRenderer:
    return st.components.v2.component("coxa_sight", js=static("sight.js"), isolate_styles=False)
