"""A document on a page, from the same blocks as its HTML report."""

import streamlit as st

from core.documents import Chart, Document, block_html
from pages.widgets.markup import mount


def document(content: Document) -> None:
    html: list[str] = []
    with st.container(width=1000):
        for position, block in enumerate(content.blocks, start=1):
            html.append(block_html(block))
            if isinstance(block, Chart) or position == len(content.blocks):
                mount(
                    "markup", key=f"document_{position}", html=f'<div class="document">{"".join(html)}</div>'
                )
                html.clear()
            if isinstance(block, Chart):
                st.plotly_chart(
                    block.figure, theme=None, key=f"chart_{position}", config={"displaylogo": False}
                )
