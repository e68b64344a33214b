"""The report reader at work in a workspace: its site's words, the labels it gives, and checks on them."""
