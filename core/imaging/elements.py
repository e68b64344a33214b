"""Tolerant reading of DICOM elements: an empty or malformed value counts as an absent one."""

import math
from collections.abc import MutableSequence
from datetime import date

from pydicom import Dataset
from pydicom.errors import BytesLengthException


def texts(dataset: Dataset, keyword: str) -> list[str]:
    try:
        value = dataset.get(keyword)
    except ValueError, TypeError, OverflowError, BytesLengthException:
        return []
    values = value if isinstance(value, MutableSequence) else [value]
    return [str(item).strip(" \0") for item in values if item is not None]


def text(dataset: Dataset, keyword: str) -> str:
    return next(iter(texts(dataset, keyword)), "")


def numbers(dataset: Dataset, keyword: str) -> list[float]:
    try:
        # Software with a European locale writes decimal commas.
        values = [float(item.replace(",", ".")) for item in texts(dataset, keyword) if item]
    except ValueError:
        return []
    return values if all(map(math.isfinite, values)) else []


def number(dataset: Dataset, keyword: str) -> float | None:
    return next(iter(numbers(dataset, keyword)), None)


def day(dataset: Dataset, keyword: str) -> date | None:
    try:
        return date.fromisoformat(text(dataset, keyword).replace(".", ""))
    except ValueError:
        return None
