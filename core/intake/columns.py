"""What a case table's columns and values mean."""

import re
from collections.abc import Mapping

from core.tables import Table
from domain.findings import FractureType, Language, Side

type Fields = Mapping[str, tuple[str, ...]]

_ACCENTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss", "ë": "e", "ï": "i", "_": ""})


def _spellings(words: str) -> tuple[str, ...]:
    return tuple(words.split())


def _fields(**spellings: str) -> Fields:
    return {field: (field, *others.split()) for field, others in spellings.items()}


def plain(column: str) -> str:
    """Priorität and prioritaet are one name, and so are patient_id and patientid."""
    return column.translate(_ACCENTS)


# Each field with the other names that its column goes by, in English, Dutch and German; the surest first.
FIELDS = _fields(
    accession_number="accession accession_no accession_nr accession_nummer accessienummer accessie_nr "
    "zugangsnummer onderzoeksnummer onderzoek_nr untersuchungsnummer untersuchungs_nr",
    study_uid="study_instance_uid studie_uid studien_uid",
    case_id="case exam_id examination_id casus casus_id onderzoek_id untersuchungs_id",
    file="file_name files image images image_id image_name image_path file_path path bestand bestandsnaam "
    "afbeelding datei dateiname bilddatei",
    patient_id="patient patient_number patient_nr mrn subject_id patiëntnummer patiënten_nummer patiënt_nr "
    "pat_nr pat_id patienten_id patienten_nr",
    patient_name="name last_name surname family_name naam patiëntnaam naam_patiënt achternaam patientenname "
    "nachname familienname",
    study_date="exam_date examination_date acquisition_date onderzoeksdatum datum_onderzoek "
    "untersuchungsdatum date datum",
    report="original_report report_text radiology_report verslag verslagtekst befund befundtext text",
    language="lang taal sprache",
    fracture="fractured label fractuur fraktur",
    fracture_type="fractuurtype type_fractuur frakturtyp frakturart",
    outcome_fracture="confirmed_fracture bevestigde_fractuur gesicherte_fraktur",
    side="fracture_side zijde kant seite",
    displaced="displacement gedisloceerd dislocatie disloziert dislokation",
    arthrosis="osteoarthritis artrose arthrose coxartrose coxarthrose koxarthrose",
    age="patient_age age_years leeftijd alter",
    sex="gender patient_sex geslacht geschlecht",
    weight_kg="weight gewicht gewicht_kg",
    bmi="",
    dose="dosis",
    waiting_minutes="wachttijd_minuten wartezeit_minuten",
    reading_minutes="",
    signing_minutes="",
    department="afdeling abteilung",
    priority="prioriteit urgentie priorität dringlichkeit",
    scanner="apparaat toestel gerät",
    manufacturer="fabrikant hersteller",
    laterality="lateraliteit lateralität",
    radiologist="radioloog radiologe befunder",
    technician="radiographer laborant mtra",
)
# A radiology system's export has these too. They are stored only as parts of the fields above.
RIS_FIELDS = _fields(
    first_name="given_name forename voornaam roepnaam vorname",
    birth_name="maiden_name meisjesnaam geboortenaam geburtsname",
    referrer="referring_physician requested_by aanvrager verwijzer zuweiser überweiser",
    birth_date="date_of_birth dob patient_birth_date geboortedatum geb_datum geburtsdatum",
    indication="clinical_history indicatie vraagstelling klinische_gegevens fragestellung klinische_angaben",
    findings="bevindingen",
    conclusion="impression conclusie beurteilung",
    order_time="ordered ordered_at order_datetime order_date_time request_time requested_at aanvraagtijd "
    "aanvraagtijdstip tijdstip_aanvraag anforderungszeit anforderungszeitpunkt auftragszeit",
    acquisition_time="acquired acquired_at acquisition_datetime study_time exam_time opnametijd "
    "onderzoekstijd tijdstip_onderzoek aufnahmezeit untersuchungszeit untersuchungszeitpunkt",
    reading_time="first_reading first_reading_time first_read first_read_time read_at reported_at "
    "preliminary_time dictated_at eerste_beoordeling verslagtijd tijdstip_verslag erstbefundung befundzeit",
    signing_time="signing signed signed_at signed_time sign_off_time final_time verified_at autorisatietijd "
    "tijdstip_autorisatie geautoriseerd_op freigabe freigabezeit vidierung",
    order_date="request_date aanvraagdatum anforderungsdatum auftragsdatum",
    reading_date="first_reading_date report_date verslagdatum befunddatum",
    signing_date="signed_date sign_off_date autorisatiedatum freigabedatum",
)
CASE_TABLE_FIELDS = {**FIELDS, **RIS_FIELDS}
KEY_FIELDS = ("accession_number", "study_uid", "case_id", "file")
NUMBER_FIELDS = ("age", "bmi", "weight_kg", "dose", "waiting_minutes", "reading_minutes", "signing_minutes")
LABEL_DETAILS = ("side", "displaced", "arthrosis")
CATEGORY_FIELDS = ("sex", "department", "priority", "scanner", "manufacturer", "laterality")
STAFF_FIELDS = ("radiologist", "technician")
ALL_SPELLINGS = {
    form for names in FIELDS.values() for name in names for form in (name, name.replace("_", ""), plain(name))
}

# Of a column in its plain form. The report loses what it holds, whatever the column is mapped to.
NAMES_A_PERSON = re.compile(
    "(pat|pt|patient(s|en|in)?)?"
    "((full|last|first|middle|given|family|sur|fore|maiden|birth|nick|partner|married|voor|achter|roep|meisjes"
    "|geboorte|volledige|vor|nach|familien|geburts)?(name|naam))+(pat|patient(en|in)?)?"
    "|patient(in)?|referrer|referringphysician|requestedby|aanvrager|verwijzer|zuweiser|ueberweiser"
    "|radiologist|radioloog|radiologe|befunder|technician|radiographer|laborant"
)

YES_NO = dict.fromkeys(_spellings("1 1.0 yes y true ja j waar wahr"), True) | dict.fromkeys(
    _spellings("0 0.0 no n false nee nein onwaar falsch"), False
)
UNKNOWN = _spellings("unknown uncertain onbekend unbekannt")
FRACTURES = {
    **{word: FractureType.UNSPECIFIED if yes else FractureType.NONE for word, yes in YES_NO.items()},
    **dict.fromkeys(
        _spellings("none normal negative non not un geen normaal negatief keine negativ ohne"),
        FractureType.NONE,
    ),
    **dict.fromkeys(("", "positive", "positief", "positiv"), FractureType.UNSPECIFIED),
    **dict.fromkeys(
        ("femoral neck", "neck of", *_spellings("neck nof collum subcapital intracapsular schenkelhals")),
        FractureType.NECK,
    ),
    **dict.fromkeys(
        _spellings(
            "trochanteric intertrochanteric pertrochanteric trochanter trochantere pertrochantere "
            "pertrochantär pertrochantäre intertrochantär intertrochantäre"
        ),
        FractureType.TROCHANTERIC,
    ),
    **dict.fromkeys(
        _spellings(
            "other subtrochanteric overig subtrochantere subtrochantär subtrochantäre andere sonstige"
        ),
        FractureType.OTHER,
    ),
    **dict.fromkeys(UNKNOWN, FractureType.UNKNOWN),
}
SIDES = {
    **dict.fromkeys(_spellings("left l links li"), Side.LEFT),
    **dict.fromkeys(_spellings("right r rechts re"), Side.RIGHT),
    **dict.fromkeys(_spellings("both b bilateral beide beiderzijds beidseits beidseitig bds"), Side.BOTH),
    **dict.fromkeys(("none", *UNKNOWN), Side.UNKNOWN),
}
LANGUAGES = {
    **dict.fromkeys(_spellings("en english engels englisch"), Language.ENGLISH),
    **dict.fromkeys(_spellings("nl dutch nederlands niederländisch"), Language.DUTCH),
}
SEXES = dict.fromkeys(_spellings("f female v vrouw w weiblich frau"), "F") | dict.fromkeys(
    _spellings("m male man männlich mann"), "M"
)


def match_columns(table: Table, fields: Fields = FIELDS, chosen: Mapping[str, str] = {}) -> dict[str, str]:
    """The column that holds each field. `chosen` says by column what the user has settled."""
    present = {plain(column): column for column in table.columns if column not in chosen}
    columns = {
        field: column
        for field, spellings in fields.items()
        if (column := next(filter(None, (present.get(plain(name)) for name in spellings)), None))
    } | {field: column for column, field in chosen.items() if field in fields}
    # A bare "id" is often only a row number, so it is the key of last resort.
    if "id" in present and not columns.keys() & KEY_FIELDS:
        columns["case_id"] = present["id"]
    if not columns.keys() & {"fracture", "fracture_type", "outcome_fracture"}:
        return {field: column for field, column in columns.items() if field not in LABEL_DETAILS}
    return columns


def fracture_word(cell: str) -> str:
    """The telling part of a label: "Femoral neck fracture" gives "femoral neck"."""
    return " ".join(
        re.sub(
            r"fra[ck]tu(red?|ur|r)|\b(hip|heup|hüft|femur)|\b(medial|lateral)e? (?=\w)|[_-](?!\d)", " ", cell
        ).split()
    )
