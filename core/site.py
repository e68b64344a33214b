"""The address at which people reach the server."""

import os
from urllib.parse import urlsplit

PUBLIC_URL = "COXA_PUBLIC_URL"
DEFAULT_PORT = 8501
LOOPBACK = frozenset({"localhost", "127.0.0.1", "::1"})


def public_url() -> str | None:
    return os.environ.get(PUBLIC_URL, "").rstrip("/") or None


def base_url(address: str = "localhost", port: int = DEFAULT_PORT) -> str:
    host = (
        "localhost"
        if address in {"127.0.0.1", "0.0.0.0", "::"}
        else f"[{address}]"
        if ":" in address
        else address
    )
    return public_url() or f"http://{host}:{port}"


def is_own_host(host_header: str, listening_on: str) -> bool:
    """A foreign name that leads to a loopback server is a web page trying to reach it from outside."""
    try:
        host = urlsplit(f"//{host_header}").hostname
    except ValueError:
        return False
    if public := public_url():
        return host in LOOPBACK or host == urlsplit(public).hostname
    return host in LOOPBACK or listening_on not in LOOPBACK
