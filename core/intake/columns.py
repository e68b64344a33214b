"""What a case table's columns and values mean."""

import re

from core.tables import Table
from domain.findings import FractureType, Language, Side


def _spellings(words: str) -> tuple[str, ...]:
    return tuple(words.split())


# Each field with the column names that it goes by, the most certain first.
FIELDS = {
    "accession_number": _spellings("accession_number accession accession_no accession_nr accessienummer"),
    "study_uid": _spellings("study_uid study_instance_uid"),
    "case_id": _spellings("case_id case exam_id examination_id"),
    "file": _spellings("file file_name files image images image_id image_name image_path file_path path"),
    "patient_id": _spellings("patient_id patient patient_number patient_nr mrn subject_id"),
    "patient_name": _spellings("patient_name name naam"),
    "study_date": _spellings("study_date exam_date examination_date date datum"),
    "report": _spellings("report original_report report_text radiology_report verslag befund text"),
    "language": _spellings("language lang taal"),
    "fracture": _spellings("fracture fractured label fractuur"),
    "fracture_type": _spellings("fracture_type"),
    "side": _spellings("side fracture_side zijde"),
    "displaced": _spellings("displaced displacement"),
    "arthrosis": _spellings("arthrosis osteoarthritis artrose"),
    "age": _spellings("age patient_age age_years leeftijd"),
    "sex": _spellings("sex gender patient_sex geslacht"),
    "weight_kg": _spellings("weight_kg weight"),
    **{name: (name,) for name in _spellings("bmi dose waiting_minutes reading_minutes signing_minutes")},
    **{name: (name,) for name in _spellings("department priority scanner manufacturer laterality")},
    **{name: (name,) for name in _spellings("radiologist technician")},
}
KEY_FIELDS = ("accession_number", "study_uid", "case_id", "file")
NUMBER_FIELDS = ("age", "bmi", "weight_kg", "dose", "waiting_minutes", "reading_minutes", "signing_minutes")
LABEL_DETAILS = ("side", "displaced", "arthrosis")
CATEGORY_FIELDS = ("sex", "department", "priority", "scanner", "manufacturer", "laterality")
STAFF_FIELDS = ("radiologist", "technician")
ALL_SPELLINGS = {
    form for names in FIELDS.values() for name in names for form in (name, name.replace("_", ""))
}

YES_NO = dict.fromkeys(_spellings("1 1.0 yes y true ja j waar"), True) | dict.fromkeys(
    _spellings("0 0.0 no n false nee nein onwaar"), False
)
UNKNOWN = _spellings("unknown uncertain onbekend unbekannt")
FRACTURES = {
    **{word: FractureType.UNSPECIFIED if yes else FractureType.NONE for word, yes in YES_NO.items()},
    **dict.fromkeys(_spellings("none normal negative geen non not keine"), FractureType.NONE),
    **dict.fromkeys(("", "positive"), FractureType.UNSPECIFIED),
    **dict.fromkeys(
        ("femoral neck", "neck of", *_spellings("neck nof collum subcapital intracapsular")),
        FractureType.NECK,
    ),
    **dict.fromkeys(
        _spellings("trochanteric intertrochanteric pertrochanteric trochanter trochantere pertrochantere"),
        FractureType.TROCHANTERIC,
    ),
    **dict.fromkeys(_spellings("other subtrochanteric overig"), FractureType.OTHER),
    **dict.fromkeys(UNKNOWN, FractureType.UNKNOWN),
}
SIDES = {
    **dict.fromkeys(_spellings("left l links li"), Side.LEFT),
    **dict.fromkeys(_spellings("right r rechts re"), Side.RIGHT),
    **dict.fromkeys(_spellings("both b bilateral beide beiderzijds"), Side.BOTH),
    **dict.fromkeys(("none", *UNKNOWN), Side.UNKNOWN),
}
LANGUAGES = {
    **dict.fromkeys(_spellings("en english"), Language.ENGLISH),
    **dict.fromkeys(_spellings("nl dutch nederlands"), Language.DUTCH),
}
SEXES = dict.fromkeys(_spellings("f female v vrouw w"), "F") | dict.fromkeys(_spellings("m male man"), "M")


def match_columns(table: Table) -> dict[str, str]:
    """The column that holds each field."""
    present = {column.replace("_", ""): column for column in table.columns}
    columns = {
        field: column
        for field, spellings in FIELDS.items()
        if (column := next(filter(None, (present.get(name.replace("_", "")) for name in spellings)), None))
    }
    # A bare "id" is often only a row number, so it is the key of last resort.
    if "id" in table.columns and not columns.keys() & KEY_FIELDS:
        columns["case_id"] = "id"
    if not columns.keys() & {"fracture", "fracture_type"}:
        return {field: column for field, column in columns.items() if field not in LABEL_DETAILS}
    return columns


def fracture_word(cell: str) -> str:
    """The telling part of a label: "Femoral neck fracture" gives "femoral neck"."""
    return " ".join(
        re.sub(
            r"fra[ck]tu(red?|ur|r)|\b(hip|heup|femur)|\b(medial|lateral)e? (?=\w)|[_-](?!\d)", " ", cell
        ).split()
    )
