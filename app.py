"""Wires the pages, the routes and the login gate into one app: `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from pages.navigation import main
from web import checking, intake, login, resources, reviewing, screening, studies, summaries, taking
from web.gate import Gate
from web.startup import lifespan

PARTS = (login, resources, reviewing, intake, screening, checking, summaries, studies, taking)
ROUTES = [route for part in PARTS for route in part.ROUTES]

app = st.App(main, routes=ROUTES, middleware=[Middleware(Gate)], lifespan=lifespan)
