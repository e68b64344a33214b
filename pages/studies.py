import streamlit as st

from domain.people import Person


def render(person: Person) -> None:
    st.title("Studies", anchor=False)
    st.info("No study is open to you. To review cases, ask a researcher to make you a clinician.")
