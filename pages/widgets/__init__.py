"""Shared widgets. Streamlit reads text as Markdown, so anything a user wrote goes through `markup`."""
