"""What the sections of the Models page have in common."""

from collections.abc import Callable, Mapping

import streamlit as st

from core.model_folders import new_name
from core.workspace import open_workspace
from pages.widgets.markup import markup


def model_list(
    template: str, key: str, actions: Mapping[str, Callable[[str], object]], **context: object
) -> None:
    """A press on a row, or on a button in it, leaves that row's name in the session under `key`."""
    if click := markup(f"models/{template}", key=f"{key}_list", **context):
        if act := actions.get(click.action):
            act(click.value)
        st.session_state[key] = click.value
        st.rerun()


def free_name(typed: str) -> str:
    """Left empty, the job takes the next free one."""
    return typed.strip() and new_name(open_workspace().models, typed.strip())


def listed(label: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, st.text_input(label).split(","))))


def each_case_a_patient() -> bool:
    return st.checkbox("Cases without a patient id are all different people")
