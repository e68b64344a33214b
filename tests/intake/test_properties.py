"""Whatever comes in, it ends in whole cases or a named refusal."""

import io
import json
import os
import struct
from datetime import datetime, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st
from pydicom import dcmread
from pydicom.datadict import dictionary_VR
from pydicom.tag import Tag

from core.case_list import list_cases
from core.export import Sheet, to_xlsx
from core.intake import run_import
from core.intake.columns import CASE_TABLE_FIELDS
from domain.errors import CoxaError
from tests.intake.support import structured_report, zipped
from tests.support import dataset, dicom, noise, save, table

EXAMPLES = int(os.environ.get("COXA_TEST_EXAMPLES", "15"))
TEXT = st.text(st.characters(codec="utf-8"), max_size=30)
ODD_CELLS = st.sampled_from(
    [
        *(
            "",
            "A1",
            "A2",
            "1",
            "0",
            "yes",
            "neck",
            "links",
            "1.png",
            "a/../1.png;2",
            "1,5",
            "1e999",
            ">89",
            "=A1",
        ),
        *(
            "2020-03-14",
            "03/04/2020",
            "0001-01-01 00:01+01:00",
            "9999-12-31 23:59-23:00",
            "25:61",
            "1899-12-30 9:00",
        ),
        *("2020-03-14T10:00Z", "10:00", "235960", "1901-01-01", "14.03.20 10.00 +99:00"),
    ]
)
HEADER_VALUES = (
    st.binary(max_size=12) | ODD_CELLS.map(str.encode) | st.sampled_from([b"-1", b"nan", b"1\\2\\3"])
)
KEYWORDS = [
    *("SpecificCharacterSet", "ImageType", "SOPClassUID", "StudyDate", "StudyTime", "AccessionNumber"),
    *("Modality", "StationName", "OperatorsName", "PatientName", "PatientID", "PatientBirthDate", "KVP"),
    *("PatientSex", "PatientAge", "PatientSize", "PatientWeight", "StudyInstanceUID", "NumberOfFrames"),
    *("Rows", "PixelSpacing", "BitsStored", "PixelRepresentation", "PhotometricInterpretation"),
    *("WindowCenter", "WindowWidth", "RescaleSlope", "RescaleIntercept", "VOILUTFunction"),
]


@settings(max_examples=4 * EXAMPLES)
@given(st.sets(st.sampled_from(sorted(CASE_TABLE_FIELDS)), max_size=4), st.data())
def test_any_table_is_imported_row_by_row_or_refused_whole(fresh, source, fields, data):
    columns = sorted(fields | {"accession_number"})
    rows = data.draw(st.lists(st.tuples(*[ODD_CELLS | ODD_CELLS | TEXT] * len(columns)), max_size=3))
    with fresh() as workspace:
        try:
            outcome = run_import(workspace, table=table(source / "t.csv", columns, *rows))
        except CoxaError as error:
            assert str(error).startswith("t.csv")  # noqa: PT017
            assert list(list_cases(workspace)) == []
        else:
            assert outcome.new_cases == len(list(list_cases(workspace))) <= outcome.rows <= len(rows)
            assert all(problem.source.startswith("t.csv, line") for problem in outcome.problems)


@settings(max_examples=EXAMPLES)
@given(
    st.lists(
        st.tuples(st.datetimes(datetime(1990, 1, 1), datetime(2025, 1, 1)), st.integers(0, 10**5)),
        min_size=1,
        max_size=4,
    ),
    st.sampled_from(
        ["%Y-%m-%d %H:%M", "%d.%m.%Y %H:%M:%S", "%m/%d/%Y %I:%M %p", "%Y%m%d%H%M%S", "%d %b %Y %H.%M", "xlsx"]
    ),
)
def test_times_in_any_form_give_the_true_wait_or_a_refusal(fresh, source, visits, form):
    visits = [(moment.replace(minute=30, second=0, microsecond=0), minutes) for moment, minutes in visits]
    columns = ["id", "ordered", "acquired"]
    rows = [
        [f"A{at}", moment - timedelta(minutes=minutes), moment] for at, (moment, minutes) in enumerate(visits)
    ]
    if form == "xlsx":
        (source / "t").write_bytes(to_xlsx(Sheet("visits", columns, rows)))
    else:
        table(
            source / "t",
            columns,
            *([key, *(f"{moment:{form}}" for moment in moments)] for key, *moments in rows),
        )
    with fresh() as workspace:
        try:
            run_import(workspace, table=source / "t")
        except CoxaError as error:
            assert "ambiguous date" in str(error)  # noqa: PT017
            return
        for case, (moment, minutes), row in zip(list_cases(workspace), visits, rows, strict=True):
            # A midnight cannot always be told from a date without a time.
            waits = [minutes] if row[1].hour or row[1].minute else [minutes, None]
            assert (case["covariates"]["hour"], case["covariates"].get("waiting_minutes") in waits) == (
                moment.hour,
                True,
            )


@settings(max_examples=4 * EXAMPLES)
@given(st.dictionaries(st.sampled_from(KEYWORDS), HEADER_VALUES, max_size=4))
def test_any_header_gives_a_film_or_is_accounted_for(fresh, source, values):
    built = dataset(noise(1, (16, 16)), StudyInstanceUID="1.1", PatientID="7", StudyDate="20200102")
    data = save(source / "film", built).read_bytes()
    written = dcmread(io.BytesIO(data))
    start = 144 + written.file_meta.FileMetaInformationGroupLength
    elements = {tag: (dictionary_VR(tag), written.get_item(tag).value) for tag in written.keys()}  # noqa: SIM118
    elements |= {Tag(keyword): (dictionary_VR(keyword), value) for keyword, value in values.items()}
    (source / "film").write_bytes(
        data[:start] + b"".join(_element(tag, *elements[tag]) for tag in sorted(elements))
    )
    with fresh() as workspace:
        outcome = run_import(workspace, [source / "film"])
        assert outcome.new_films + len(outcome.problems) + sum(outcome.skipped.values()) == 1
        assert [case["films"] for case in list_cases(workspace)] == [1] * outcome.new_films
        outcome.summary().encode()


def _element(tag, representation, value):
    """Written by hand, since pydicom would refuse most of these values."""
    value += b" " * (len(value) % 2)
    if representation == "OB or OW":
        return struct.pack("<2H2s2xI", tag.group, tag.element, b"OW", len(value)) + value
    return struct.pack("<2H2sH", tag.group, tag.element, representation.encode(), len(value)) + value


@settings(max_examples=EXAMPLES)
@given(
    st.lists(TEXT | st.sampled_from(["no", "fracture", "Garden III", "links", "Conclusie:", "\n", "?"])),
    st.booleans(),
)
def test_any_report_is_stored_with_its_words(fresh, source, pieces, as_dicom):
    report = f"Hip {' '.join(pieces)} intact"
    with fresh() as workspace:
        if as_dicom:
            outcome = run_import(workspace, [structured_report(source / "SR", report)])
        else:
            (source / "t.jsonl").write_text(json.dumps({"id": "1", "report": report}))
            outcome = run_import(workspace, table=source / "t.jsonl")
        (case,) = list_cases(workspace)
        assert (outcome.problems, "Hip" in case["report"], case["report"].endswith("intact")) == (
            [],
            True,
            True,
        )


@settings(max_examples=EXAMPLES)
@given(st.dictionaries(st.integers(-260, 40), st.integers(0, 255), min_size=1, max_size=3))
def test_a_damaged_archive_gives_only_the_films_that_went_in(fresh, source, damage):
    films = [dicom(source / "films" / f"IM{seed}", noise(seed, (8, 8))) for seed in range(2)]
    data = bytearray(zipped(source / "films", source / "a.zip").read_bytes())
    for position, byte in damage.items():
        data[position] = byte
    (source / "a.zip").write_bytes(data)
    with fresh() as workspace:
        run_import(workspace, [source / "a.zip"])
        run_import(workspace, films)
        assert [case["films"] for case in list_cases(workspace)] == [1, 1]
