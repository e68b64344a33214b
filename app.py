"""Wires the pages, the routes and the login gate into one app: `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from pages.navigation import main
from web import login, resources, studies, taking
from web.gate import Gate
from web.startup import lifespan

app = st.App(
    main,
    routes=[*login.ROUTES, *resources.ROUTES, *studies.ROUTES, *taking.ROUTES],
    middleware=[Middleware(Gate)],
    lifespan=lifespan,
)
