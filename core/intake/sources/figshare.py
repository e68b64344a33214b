"""Downloading a public set from figshare, against the checksum that figshare states."""

import hashlib
import os
from pathlib import Path

import requests
from filelock import FileLock
from platformdirs import user_cache_path
from pydantic import BaseModel, ValidationError

from core.intake.sources.network import TIMEOUT_SECONDS, in_words, with_retries
from core.intake.sources.source import SourceLostError
from domain.errors import CoxaError
from domain.progress import Progress

API = "COXA_FIGSHARE_URL"  # for a mirror
DEFAULT_API = "https://api.figshare.com/v2"
CHUNK_BYTES, MEGABYTE = 1 << 16, 10**6


class PublishedFile(BaseModel):
    name: str
    size: int
    download_url: str
    computed_md5: str


class Article(BaseModel):
    files: list[PublishedFile]


def download(article: int, name: str, progress: Progress) -> Path:
    """Into the user's cache, where what has come so far waits for the next try."""
    target = user_cache_path("coxa", appauthor=False) / "downloads" / name
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        try:
            published = with_retries(lambda: _published(article, name))
            with_retries(lambda: _fetch_the_rest(published, target, progress))
        except requests.RequestException as error:
            raise SourceLostError(f"figshare {in_words(error)}; try again to resume the download.") from error
        with target.open("rb") as file:
            checksum = hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
        if checksum != published.computed_md5.lower():
            target.unlink()
            raise CoxaError(f"{name} does not match its published checksum and was deleted; try again.")
    return target


def _published(article: int, name: str) -> PublishedFile:
    api = os.environ.get(API, DEFAULT_API).rstrip("/")
    response = requests.get(f"{api}/articles/{article}", timeout=TIMEOUT_SECONDS)
    response.raise_for_status()
    try:
        return next(file for file in Article.model_validate_json(response.content).files if file.name == name)
    except (ValidationError, StopIteration) as error:
        raise CoxaError(f"figshare's article {article} does not list {name}.") from error


def _fetch_the_rest(published: PublishedFile, target: Path, progress: Progress) -> None:
    with target.open("ab") as file:
        if (done := file.tell()) >= published.size:
            return
        headers = {"Range": f"bytes={done}-", "Accept-Encoding": "identity"}
        with requests.get(
            published.download_url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS
        ) as response:
            response.raise_for_status()
            if response.status_code != requests.codes.partial_content:  # it starts from the beginning
                done = file.truncate(0)
            for chunk in response.iter_content(CHUNK_BYTES):
                if (done := done + file.write(chunk)) > published.size:
                    return
                progress("Downloading, in MB", done // MEGABYTE, published.size // MEGABYTE)
    if done < published.size:
        raise requests.ConnectionError
