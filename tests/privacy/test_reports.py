"""Every name and number here is made up."""

import csv

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from core.intake.scrubbing import name_words, scrub, words_to_conceal
from core.pseudonyms import Pseudonyms
from core.reports.reader import read_report
from db import Case, Identifier
from domain.records import IdentifierKind
from tests.support import ROOT

PSEUDONYMS = Pseudonyms(b"test")


def scrubbed(report, name="", *mentions, file=""):
    known = [(IdentifierKind.NAME_WORD, word) for word in (*name_words(name), *words_to_conceal(mentions))]
    identifiers = [
        Identifier(kind=kind, digest=PSEUDONYMS.digest(kind.name, value))
        for kind, value in (*known, (IdentifierKind.FILE, file))
    ]
    return scrub(report, Case(identifiers=identifiers), PSEUDONYMS)


# What stands between angle brackets must go, and nothing else.
MARKED = """
Compared with <12/03/2021>, <3-12-21>, <2021-03-12>, <12.03.2021> and <03/28/2021>.
Films of <12 March 2021>, <March 12th, 2021>, <12-Mar-21>, <12MAR2021> and the <3rd of May>.
Fell on <3 May> at home; nailed in <March> 2015, revised <06>/2017.
Vergelijking met <3 mei 2020> en d.d. <12-3>; controle <04-11>.
Voraufnahme vom <12.03>. und <5. März 2020>, <1. 2. 2021>.
Acquired <2021-03-12T14:05:00>. DOB:<17.04.1921>.
MRN <48213>, accession no. <RX21-004>, BSN <123456782>, <1234.56.782>, <ZH0012345>, SSN <123-45-6789>.
Study <1.2.826.0.1.3680043>, Fallnummer: <21/5512>, NHS number <943 476 5919>.
Call <+31 20 555 0123>, <020-5550123>, <(555) 010-4477>, <06 12 34 56 78>, <0221/478-5512> or bleep <4471>.
Write to <a.jansen@example.org> or see <https://pacs.example.org/s?id=7>.
Address: <12 Canary Road, Leeds>; lives alone.
Electronically signed by <John Q. Smith>, MD on <1/2/2021>.
No fracture. Reported by: Dr <Priya Patel> Conclusion: normal.
Discussed with Dr. <O'Brien> at the time. No fracture.
Mrs <Garden> has a Garden III fracture.
Seen by Dr. <Klein> and Dr <J. Long>. Told the Dr. No fracture.
Told Dr <K.> No fracture. Dr <Bos> L hip intact. Dr <R van Dam>, Left-sided pain.
Mr <Okafor> fell. <Okafor> lives alone.
Patient: <Jansen, Anna>; Radiologist: <K. Visser>
Geautoriseerd door drs. <P.J. van der Meer>, radioloog.
Doorgebeld aan collega <de Vries>. Mw. <El Amrani> gaat naar huis.
Met vriendelijke groet,\\n<Femke Dijkstra-Kok>
Befundet von Prof. Dr. med. <Jürgen Schäfer>. Frau <Müller> ist gestürzt.
Mit freundlichen Grüßen\\n\\nDr. <H. Becker>
No Fracture. <Ruth Evans>, M.D.
Kind regards, <Ian Campbell> FRCR
Electronically signed by:\\n  <John Canary>\\nRadiologist:\\n<Ruth Wagtail>, consultant
Signed by  <John  Canary>. Hr. <Wagtail>.
Dictated by: <Smith, John A.> Impression: normal.
Born <Apr-17-1921>; films of <2021-Mar-12>, <12-03-2021>,<13-03-2021> and <12\u201303\u20132021>.
Signed <12/03/2021> MM. Films <12/03/2021> x 2. Garden 2 <sept> 2019, Pauwels 3 <March> 2020.
no fracture.\\nsigned by <john smith>, md
No fracture. Electronically signed by: <j. van der meer> on <1/2/2021>
reported by dr <okafor> no fracture. discussed with dr. <patel> regarding management
geautoriseerd door drs. <p.j. de vries>, radioloog
met vriendelijke groet,\\n<femke dijkstra-kok>
Befund i.o.m. <Jansen>; gez. <Anna Weber>
befundet von dr. med. <jürgen schäfer>
radiologist: <ruth wagtail>\\naddendum by <wagtail>
Signed by <John smith>
Signed by <john Smith>, MD. Reported by <J. okafor> on <1/2/2021>; dictated by <Ruth Anne wagtail>.
Signed by <John canary> no fracture. <canary> phoned the ward.
Dictated by: <Smith, john>. Signed by <canary, Anna>, radiologist
Signed by <John Q. smith> today. Signed by Dr <Ruth wagtail> for the left hip.
No fracture, verified by <John smith>. Approved by <Ruth anne wagtail>.
Discussed with Dr <John smith> at 10:00, and d/w dr <priya Patel> regarding management.
Patient: <Anna canary>, fell. Name: <anna Canary> fell.
No fracture - signed by <John Peter smith>. Signed by <J okafor>; read by <Ruth Q wagtail>
Patient: <Jansen> dementia. Signed by <Smith>, spondylosis. Reported by <Okafor> pagetoid change is present
Electronically signed by:\\n  <John canary>\\nRadiologist:\\n<ruth Wagtail>, consultant
Kind regards,\\n<Ian campbell>\\nRegards, <Ruth wagtail>
Geautoriseerd door <Femke van dijkstra>. Befundet von <jürgen Schäfer>
No fracture. <Ruth wagtail>, MD; <john Canary> FRCR
Signed by <Smith> undisplaced fracture. Discussed with Dr <Patel> today. Seen by <Okafor> yesterday.
Discussed with Dr <Patel> management plan. Signed by <Bos> L hip intact. Mr <Okafor> fell.
signed by <j okafor>. signed by <ali hamoid>. geautoriseerd door <a. later>. discussed with dr <via>.
signed by <wagtail>, spiculated lucency noted.
Patient: <Elderly> woman, fell. Patient: <Known> myeloma. Verified by <Doppler> ultrasound.
""".strip().splitlines()

UNTOUCHED = """
Garden III, Pauwels 2, AO 31-A2.1, 31B1.3 and Evans-Jensen type 4.
Shortening of 12.5 mm, 10-12 mm, 1.2 x 3.4 x 10.5 cm, 10-11-12 mm; neck-shaft angle 125-135 degrees.
Fractures of ribs 9-10-11 and L3/4/5; the distal 2/3; pain 8/10; 1/2 shaft width; 6/52 review.
Garden 2 may be present. Type 3 May represent an old injury.
Hemiarthroplasty in 2015, revised 2018-2019. Follow up in 10-14 days.
DAP 123456 mGycm2, 75 kV, 0.012345 mSv. Extension 10-15 degrees. Gamma nail 11 x 180 mm, 125°.
An 84-year-old woman, 95 kg. MR Pelvis advised. DR Hip left. Known MS. No fracture.
Patient: Fall at home. Read by the resident. With regards to Left hip: normal.
84-jarige mw. Pijn linker heup. 80-jährige Frau Sturz auf die Hüfte.
Extension 100-110, Ext. 10-0-120. Woman, 95% stenosis; male 110 degrees.
Drains in situ. Profound osteopenia. Missed fracture. Marked decrease.
a fall, as reported by neighbours. verified by fluoroscopy. seen by e.g. physiotherapy.
Reported by the patient. reported by patient as painful. discussed with dr on call.
Radiologist: agrees with findings. discussed with orthopaedics. reported by daughter to have fallen.
Verified by repeat CT. Seen by her GP. Findings agreed, consultant to review.
Rücksprache mit behandelndem Kollegen. Seen by paramedics Monday.
Patientin: fortgeschrittene Demenz. Reported by a neighbour as a fall.
""".strip().splitlines()


@pytest.mark.parametrize("marked", MARKED)
def test_dates_numbers_and_names_go_by_their_shape(marked):
    first, *rest = marked.replace("\\n", "\n").split("<")
    report = first + "".join(part.replace(">", "") for part in rest)
    assert scrubbed(report) == first + "".join(f"[removed]{part.partition('>')[2]}" for part in rest)


@pytest.mark.parametrize("report", UNTOUCHED)
def test_grades_measurements_and_years_stay(report):
    assert scrubbed(report) == report


def test_a_line_under_an_empty_label_or_a_title_stays():
    report = "Radiologist:\nStudy limited by pain.\n84-jährige Frau\nBettlägerig, dement."
    assert scrubbed(report) == report


def test_a_word_processors_spaces_and_hyphens_hide_nothing():
    report = "Dr\xa0Wagtail, 12\xa0March\xa02021, 020\u20115550123. Ca\xadnary, 94\u2011year\u2011old"
    assert scrubbed(report, "Canary") == "Dr [removed], [removed], [removed]. [removed], 90+-year-old"


def test_ages_above_89_are_pooled():
    assert scrubbed("94 years; 94 Jahre, 94j, age=94") == "90+ years; 90+ Jahre, 90+j, age=90+"
    assert (
        scrubbed("A 94-year-old. 101 y/o, 97F, aged 93. Vrouw, 92 jaar; 96-jährige; 89-jarige.")
        == "A 90+-year-old. 90+ y/o, 90+F, aged 90+. Vrouw, 90+ jaar; 90+-jährige; 89-jarige."
    )


@pytest.mark.parametrize(
    ("name", "report", "expected"),
    [
        ("CANARY^Anna", "anna canary, CANARY_Anna, AnnaCanary, Anna's", "# #, #_#, #, #'s"),
        ("MUELLER^JOERG", "Jörg Mu\u0308ller, Müllers Hüfte", "# #, # Hüfte"),
        ("OBRIEN^ANNEMARIE", "Anne-Marie O'Brien fell", "#-# O'# fell"),
        ("DEVRIES^YILDIZ", "Y\u0131ld\u0131z de Vries", "# de #"),
        ("Femoral^Neck^Fracture", "Femoral Neck Fracture.", "Femoral Neck Fracture."),
        ("Müller^Jörg", "Joerg Mueller, Muller", "# #, #"),
        ("Garden^Anna", "Anna Garden: Garden III. Anna, Garden II.", "# #: Garden III. #, Garden II."),
        ("van der Been^Els", "Els van der Been: pijn in het been.", "# van der #: pijn in het been."),
    ],
)
def test_a_known_name_goes_however_it_is_written(name, report, expected):
    assert scrubbed(report, name) == expected.replace("#", "[removed]")


def test_staff_and_other_ids_go_but_a_clinics_name_costs_no_finding():
    report = "Fracture seen with Okafor; old number Z4471."
    assert (
        scrubbed(report, "", "Fracture^Clinic", "Okafor^B", "Z4471")
        == "Fracture seen with [removed]; old number [removed]."
    )


def test_a_file_named_after_its_patient_makes_the_name_known():
    assert scrubbed("Anna Canary fell. Anna", file="CANARY_Anna") == "[removed] [removed] fell. [removed]"
    assert scrubbed("Left Hip: normal", file="left_hip") == "Left Hip: normal"


def test_scrubbing_changes_no_reading():
    reports = [
        row["report"].replace("\\n", "\n")
        for path in (ROOT / "tests" / "reports").glob("*.tsv")
        for row in csv.DictReader(
            path.read_text("utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE
        )
    ]
    changed = {report: clean for report in reports if (clean := scrubbed(report)) != report}
    assert len(changed) > 10
    assert [
        clean
        for report, clean in changed.items()
        if read_report(report).findings != read_report(clean).findings
    ] == []


PIECES = (
    "Anna,Canary,CANARY,anna,Dr,Mrs,signed "
    "by,Patient:,Okafor,J.,van,MD,No,fracture,Garden,III,12,mm,2021,March,"
    "12/03/2021,1234567,94,year-old,MRN,a@example.org,[removed],é,\u0308"
)
reports = st.lists(
    st.tuples(st.sampled_from(PIECES.split(",")), st.sampled_from([" ", " ", ". ", ", ", "\n", "-"])),
    max_size=12,
).map(lambda pairs: "".join(word + gap for word, gap in pairs))


@settings(max_examples=400)
@given(reports)
@example("Dr Dr Anna ")
@example("Canary-Okafor\nDr CANARY, ")
@example("1234567-Canary mm ")
@example("signed by\nOkafor, Anna. March ")
def test_the_outcome_is_the_same_whenever_the_name_becomes_known(report):
    clean = scrubbed(report, "CANARY^Anna")
    assert not {"anna", "canary"} & set(name_words(clean.casefold()))
    assert scrubbed(scrubbed(report), "CANARY^Anna") == clean
    assert scrubbed(clean, "CANARY^Anna") == clean


@given(st.text())
def test_any_text_can_be_scrubbed(report):
    assert "Canary" not in scrubbed(f"{report} Canary {report}", "Canary")
