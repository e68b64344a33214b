"""One file a page, each a render(person): ask core, draw."""
