"""Where things are: the workspace's folder, and the address at which people reach the server."""

import os
from pathlib import Path
from urllib.parse import urlsplit

from platformdirs import user_data_path

WORKSPACE = "COXA_WORKSPACE"
DATABASE_URL = "COXA_DATABASE_URL"
PUBLIC_URL = "COXA_PUBLIC_URL"
DEFAULT_PORT = 8501
LOOPBACK = frozenset({"localhost", "127.0.0.1", "::1"})


def workspace_folder(given: Path | None = None, *, default: str = "workspace") -> Path:
    folder = given or os.environ.get(WORKSPACE) or user_data_path("coxa", appauthor=False) / default
    return Path(folder).expanduser().absolute()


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
