"""The login gate, and the routes that serve films and downloads and take answers (ASGI)."""
