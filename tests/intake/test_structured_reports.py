import subprocess

import pytest
from pydicom import uid

from core.case_list import list_cases
from core.intake import run_import
from tests.intake.support import code, contents, item, made_of, section, structured_report, summary
from tests.support import dicom, noise, program, stored_bytes, table


@pytest.mark.parametrize("report_first", [True, False])
def test_a_report_joins_its_films_is_scrubbed_and_gives_a_label(workspace, source, report_first):
    patient = {"PatientName": "CANARY^Anna", "PatientID": "7"}
    length = made_of(NumericValue="12", MeasurementUnitsCodeSequence=code("millimeter", "mm"))
    report = structured_report(
        source / "SR1",
        item("CODE", ("Language", "121049"), "HAS CONCEPT MOD", ConceptCodeSequence=code("Dutch")),
        item("PNAME", "Person Observer Name", "HAS OBS CONTEXT", PersonName="CANARY^Doctor"),
        item("TEXT", "Organization", "HAS OBS CONTEXT", TextValue="Canary Hospital"),
        section("History", "Anna Canary fell. Fracture? Seen with Nightjar."),
        section("Findings", "Left femoral neck fracture.\r\nCoxa v\N{LATIN SMALL LETTER A WITH MACRON}ra."),
        item("NUM", "Shortening", MeasuredValueSequence=[length]),
        item("TEXT", "Conclusion", TextValue="Garden III."),
        VerifyingObserverSequence=[made_of(VerifyingObserverName="CANARY^Doctor")],
        ReferringPhysicianName="Nightjar^J",
        **patient,
    )
    steps = [report, dicom(source / "IM1", StudyInstanceUID="1.1", **patient)]
    for path in steps[:: 1 if report_first else -1]:
        assert run_import(workspace, [path]).problems == []
    (case,) = list_cases(workspace)
    history, rest = case["report"].split(" fell. ")
    assert history.startswith("History:\n[removed]")
    assert rest == (
        "Fracture? Seen with [removed].\nFindings:\nLeft femoral neck fracture.\nCoxa vāra.\nShortening: 12 "
        "mm\nConclusion: Garden III."
    )
    assert (case["films"], case["label"]["fracture"], len(case["covariates"]["radiologist"])) == (
        1,
        "neck",
        8,
    )
    assert b"canary" not in stored_bytes(workspace).lower()


def test_a_report_that_dcmtk_wrote_is_read(workspace, source):
    (source / "report.xml").write_text(DCMTK_REPORT)
    subprocess.run([program("xml2dsr"), "-q", source / "report.xml", source / "SR1"], check=True)
    assert run_import(workspace, [source / "SR1"]).dicom_reports == 1
    assert summary(workspace) == [("Impression: No fracture.", 0)]


def test_the_signed_reports_that_stand_are_the_text(workspace, source):
    wrong = made_of(ReferencedSOPSequence=[made_of(ReferencedSOPInstanceUID="3.1")])
    structured_report(source / "a", "Addendum.", ContentDate="20200104")
    structured_report(source / "b", "A draft.", ContentDate="20200105", VerificationFlag="UNVERIFIED")
    structured_report(source / "c", "Wrong side.", ContentDate="20200101", SOPInstanceUID="3.1")
    replaces = [made_of(ReferencedSeriesSequence=[wrong])]
    structured_report(
        source / "d", "Put right.", ContentDate="20200102", PredecessorDocumentsSequence=replaces
    )
    for path in (source, source / "b"):
        run_import(workspace, [path])
        assert summary(workspace) == [("Findings:\nPut right.\n\nFindings:\nAddendum.", 0)]


def test_a_tables_report_stays_when_the_films_and_their_report_come_again(workspace, source):
    structured_report(source / "export" / "SR1", "From the PACS.", AccessionNumber="A1")
    rows = table(source / "t.csv", ["accession", "report"], ["A1", "From the table."])
    run_import(workspace, [source / "export"], rows)
    before = contents(workspace)
    run_import(workspace, [source / "export"])
    assert (contents(workspace), summary(workspace)) == (before, [("From the table.", 0)])


def test_what_is_no_radiologists_report_on_a_radiograph_is_skipped(workspace, source):
    dicom(source / "IM1", noise(1), StudyInstanceUID="1.1")
    device = item(
        "CODE", ("Observer Type", "121005"), "HAS OBS CONTEXT", ConceptCodeSequence=code("Device", "121007")
    )
    structured_report(source / "algorithm", device, "Fracture.")
    dose = code("X-Ray Radiation Dose Report", "113701")
    structured_report(source / "dose", "2 mGy", kind=uid.EnhancedSRStorage, ConceptNameCodeSequence=dose)
    dicom(source / "slice", Modality="CT", StudyInstanceUID="1.2")
    structured_report(source / "on the CT", "No bleeding.", StudyInstanceUID="1.2")
    assert run_import(workspace, [source]).skipped == {
        "SR without a radiologist's report": 2,
        "CT": 1,
        "report on another modality": 1,
    }
    assert summary(workspace) == [("", 1)]


@pytest.mark.parametrize("lengths", ["+e", "-e"])
def test_half_a_report_is_never_taken(workspace, source, lengths):
    report = structured_report(source / "SR1", "Femoral neck fracture is not seen.", "Nor any other.")
    subprocess.run([program("dcmconv"), lengths, report, report], check=True)
    whole = report.read_bytes()
    for end in range(whole.index(b"Femoral"), whole.index(b"other.") + 6, 7):
        report.write_bytes(whole[:end])
        assert len(run_import(workspace, [report]).problems) == 1
    assert summary(workspace) == []


DCMTK_REPORT = """<?xml version="1.0" encoding="ISO-8859-1"?>
<report type="Basic Text SR">
<sopclass uid="1.2.840.10008.5.1.4.1.1.88.11"/><modality>SR</modality>
<patient><id>7</id></patient><study uid="1.1"/><series uid="1.2"><number>1</number></series>
<instance uid="1.3"><number>1</number></instance>
<document><completion flag="COMPLETE"/><verification flag="UNVERIFIED"/>
<content><date>2020-01-02</date><time>10:00:00</time><container flag="SEPARATE">
<concept><value>11528-7</value><scheme><designator>LN</designator></scheme><meaning>Report</meaning></concept>
<text><relationship>CONTAINS</relationship>
<concept><value>121073</value><scheme><designator>DCM</designator></scheme><meaning>Impression</meaning></concept>
<value>No fracture.</value></text></container></content></document></report>
"""
