"""The baseline for rating: the least Streamlit form that stores three scales and shows the next text."""

import sqlite3
import sys
from contextlib import closing

import streamlit as st


def store() -> None:
    with closing(sqlite3.connect(sys.argv[1])) as database, database:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("CREATE TABLE IF NOT EXISTS answers (item, detail, language, humanness)")
        database.execute(
            "INSERT INTO answers VALUES (?, ?, ?, ?)", [st.session_state[key] for key in ("item", *SCALES)]
        )
    st.session_state.item += 1


SCALES = ("detail", "language", "humanness")
st.text(f"{st.session_state.setdefault('item', 1)} of many")
with st.form("rating"):
    for scale in SCALES:
        st.radio(scale, range(1, 8), key=scale, horizontal=True)
    st.form_submit_button("Save and next", on_click=store)
