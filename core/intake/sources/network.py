"""Asking a server again when it may yet answer."""

import time
from collections.abc import Callable
from http import HTTPStatus

import requests

TIMEOUT_SECONDS = (10, 120)  # to connect, and for the next bytes; an archive may fetch from tape
PAUSES = (0.5, 2.0, 8.0)  # seconds
BUSY = {HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS, *range(502, 505)}
BROKEN_LINE = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)


def with_retries[Answer](ask: Callable[[], Answer]) -> Answer:
    """Around the whole exchange, as a connection also breaks halfway through a body."""
    for pause in PAUSES:
        try:
            return ask()
        except requests.RequestException as error:
            if not may_pass(error):
                raise
        time.sleep(pause)
    return ask()


def status_of(error: requests.RequestException) -> int | None:
    return None if error.response is None else error.response.status_code


def may_pass(error: requests.RequestException) -> bool:
    return not isinstance(error, requests.exceptions.SSLError) and (
        isinstance(error, BROKEN_LINE) or status_of(error) in BUSY
    )


def in_words(error: requests.RequestException) -> str:
    """Without the address, which may hold a patient's numbers."""
    if isinstance(error, requests.exceptions.SSLError):
        return "has a certificate that is not trusted"
    if isinstance(error, BROKEN_LINE):
        return "cannot be reached, or has stopped answering"
    return f"answered with error {status}" if (status := status_of(error)) else "gave an unusable answer"
