"""Wires the pages, the routes and the login gate into one app: `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from pages.navigation import main
from web import checking, intake, login, resources, screening, studies, summaries, taking
from web.gate import Gate
from web.startup import lifespan

app = st.App(
    main,
    routes=[
        route
        for part in (login, resources, intake, screening, checking, summaries, studies, taking)
        for route in part.ROUTES
    ],
    middleware=[Middleware(Gate)],
    lifespan=lifespan,
)
