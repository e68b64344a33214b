"""The demo: synthetic cases, and a workspace filled with them."""
