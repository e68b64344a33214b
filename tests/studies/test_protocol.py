import re
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.studies.protocol import PRESETS, Ask, from_preset, from_toml, to_toml
from domain.errors import CoxaError
from tests.support import ROOT

OWN = """
name = "own"
title = "Röntgen 30°"
consent = "I agree."
arms = [{ name = "a", source = "original" }]

[[questions]]
key = "grade"
kind = "choice"
prompt = "Which grade?"
options = ["I", "II"]
"""


@pytest.mark.parametrize("preset", PRESETS)
def test_each_preset_is_translated_whole_and_survives_its_file(preset):
    english, dutch = (from_preset(preset, language=language) for language in ("en", "nl"))
    for first, second in zip(
        *((*p.questions, *p.background, *p.feedback) for p in (english, dutch)), strict=True
    ):
        assert (first.key, first.options.keys()) == (second.key, second.options.keys())
        assert first.prompt != second.prompt
    assert english.consent != dutch.consent
    assert from_toml(to_toml(dutch).encode()) == dutch


def test_the_presets_follow_their_papers():
    language, content = from_preset("language-quality"), from_preset("medical-content")
    assert [(q.key, q.points) for q in language.questions] == [
        ("detail", 7),
        ("language", 7),
        ("humanness", 7),
    ]
    assert (language.sampling.size, language.assignment.per_rater, [arm.share for arm in language.arms]) == (
        300,
        6,
        [1, 2],
    )
    assert (content.sampling.size, content.assignment.per_rater, content.assignment.per_item) == (32, 4, 1)
    assert from_preset("patient-understanding").questions[0].points == 5


def test_a_file_changes_only_what_it_names_and_zero_lifts_a_limit():
    protocol = from_toml(b'preset = "medical-content"\n[assignment]\nper_item = 0')
    assert (protocol.assignment.per_rater, protocol.assignment.per_item) == (4, None)
    assert from_toml(to_toml(protocol).encode()) == protocol


def test_a_file_from_notepad_reads_like_any_other():
    assert from_toml(OWN.replace("\n", "\r\n").encode("utf-8-sig"), seed=1) == from_toml(OWN.encode(), seed=1)


def test_numbers_serve_as_text_and_the_language_in_capitals():
    protocol = from_toml(b'preset = "labelling"\nlanguage = "NL"\nconsent_version = 2\nethics = 2024')
    assert (protocol.language, protocol.consent_version, protocol.ethics) == ("nl", "2", "2024")


def test_the_manuals_example_is_a_protocol():
    example = re.search(r"```toml\n(.*?)```", (ROOT / "docs" / "protocols.md").read_text("utf-8"), re.DOTALL)[
        1
    ]
    assert from_toml(example.encode()).name == tomllib.loads(example)["name"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (OWN.encode("cp1252"), "not UTF-8"),
        (OWN + "= 1", r"not valid TOML.*line 12"),
        (OWN + "requird = false", "'questions 1 requird': there is no such setting"),
        (OWN.replace('"grade"', '"Grade 1"'), "small letters"),
        (OWN.replace('"grade"', '"arm"'), "uses the key 'arm' itself"),
        (OWN.replace('"choice"', '"likert"'), "2 or more points"),
        (OWN + "signed = true", "only a number can be signed"),
        ('preset = "nonsense"', "the presets are"),
        ('preset = "labelling"\nlanguage = "fr"', "one of en, nl"),
        ('preset = "labelling"\nshow.original = true', "no report beside"),
        ('preset = "labelling"\nassignment.per_item = 1', "two or more readers"),
        ('preset = "language-quality"\nshow.prediction = true', "blinded study cannot show the prediction"),
        ('preset = "language-quality"\nanalysis.margin = 0', "fixed beforehand"),
        ('preset = "language-quality"\nanalysis.margin = 6', "less than 6"),
        ('preset = "language-quality"\nanalysis.primary = "remarks"', "must be the key of a scale"),
        ('preset = "reader-study"\nshow.original = true', "give the truth away"),
        (b" " * 1_000_001, "1 MB at most"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else "bytes",
)
def test_a_fault_is_named(content, message):
    with pytest.raises(CoxaError, match=message):
        from_toml(content if isinstance(content, bytes) else content.encode())


@given(st.text() | st.integers(-3, 12).map(str), st.integers(2, 21))
def test_a_scale_takes_its_own_points_and_nothing_else(field, points):
    read = Ask(key="q", kind="likert", prompt="?", points=points).read(field)
    assert read is None or 1 <= read <= points
    assert (read == 2) >= (field == "2")


@given(st.integers(-1_000_000, 1_000_000), st.booleans())
def test_a_number_is_negative_only_where_its_question_is_signed(number, signed):
    read = Ask(key="q", kind="number", prompt="?", signed=signed).read(str(number))
    assert read == (number if signed or number >= 0 else None)
