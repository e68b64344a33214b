"""An open study: links, slots, screens and answers."""
