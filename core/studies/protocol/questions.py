"""A question, and the answers that it takes."""

import re
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from domain.records import QuestionKind

type Value = int | str  # yes is 1 and no is 0; a choice is its option's key
ATTENTION = "attention"  # the key of the attention check
MAX_TEXT = 10_000
MAX_NUMBER = 1_000_000
type Line = Annotated[str, Field(min_length=1, max_length=500)]


class Part(BaseModel):
    """A misspelt setting is an error, never a default."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        str_strip_whitespace=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
    )


class Ask(Part):
    key: str
    kind: QuestionKind
    prompt: Line
    points: int = Field(default=0, ge=0, le=21)
    low: str = Field(default="", max_length=100)
    high: str = Field(default="", max_length=100)
    options: dict[Line, Line] = Field(default={}, max_length=30)  # as stored: as shown
    signed: bool = False  # whether a number may be negative
    required: bool = True

    @field_validator("key")
    @classmethod
    def _names_a_column(cls, key: str) -> str:
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", key):
            raise ValueError("it takes up to 40 small letters, digits and _, and starts with a letter")
        return key

    @field_validator("options", mode="before")
    @classmethod
    def _listed_options_name_themselves(cls, options: Any) -> Any:
        return {str(option): str(option) for option in options} if isinstance(options, list) else options

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if self.points == 1 or (self.kind is QuestionKind.LIKERT) != (self.points > 0):
            raise ValueError("a Likert question needs 2 or more points, and other kinds take none")
        if len(self.options) == 1 or (self.kind is QuestionKind.CHOICE) != bool(self.options):
            raise ValueError("a choice needs 2 or more options, and other kinds take none")
        if self.signed and self.kind is not QuestionKind.NUMBER:
            raise ValueError("only a number can be signed")
        return self

    @property
    def bounds(self) -> tuple[int, int] | None:
        """The lowest and highest answer, where answers are numbers."""
        return {
            QuestionKind.LIKERT: (1, self.points),
            QuestionKind.YES_NO: (0, 1),
            QuestionKind.CONFIDENCE: (0, 100),
            QuestionKind.NUMBER: (-MAX_NUMBER if self.signed else 0, MAX_NUMBER),
        }.get(self.kind)

    def read(self, field: str) -> Value | None:
        """A form's field as an answer, or None when it is not one."""
        text = storable(field).strip()
        if self.bounds:
            lowest, highest = self.bounds
            return (
                int(text) if re.fullmatch(r"-?[0-9]{1,7}", text) and lowest <= int(text) <= highest else None
            )
        fits = text in self.options if self.options else 0 < len(text) <= MAX_TEXT
        return text if fits else None


def storable(text: str) -> str:
    """Half of an emoji, or a NUL, cannot go into a database."""
    return text.encode(errors="replace").decode().replace("\0", "")
