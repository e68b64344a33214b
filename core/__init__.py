"""The work itself, one subject a module, with no Streamlit in it."""
