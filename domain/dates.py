from enum import StrEnum


class DateOrder(StrEnum):
    """How to read a date such as 03/04/2020."""

    DMY = "dmy"
    MDY = "mdy"
