"""Who and what the results rest on."""

from datetime import datetime

from core.documents import Table
from core.studies.protocol import Design
from core.studies.results.participants import answer_summary
from core.studies.results.sample import Study
from core.studies.results.section import table
from domain.wording import counted


def about_table(study: Study) -> list[Table]:
    record, protocol = study.record, study.protocol
    facts = {
        "Answers": "simulated"
        if record.simulated
        else "collected elsewhere"
        if record.collected_elsewhere
        else "collected in Coxa"
    }
    if not record.collected_elsewhere:
        facts |= {
            "State": "closed" if record.closed else "not yet closed",
            "Opened": _day(record.opened_at),
            "Closed": _day(record.closed_at),
            "Ethics reference": protocol.ethics or "none recorded",
            "Consent version": protocol.consent_version,
            "Seed": str(protocol.seed),
        }
    return table("Study", ("Fact", "Value"), [fact for fact in facts.items() if fact[1]])


def flow_tables(study: Study) -> list[Table]:
    record = study.record
    flows = {
        "Flow of cases": record.case_flow,
        "Flow of participants": record.participant_flow,
        "Flow of labels": record.label_flow,
        "Analysed" if record.closed else "So far": {step: n for step, n in _left_out(study).items() if n}
        | _totals(study),
    }
    included = {rating.rater.code for rating in study.sample.ratings}
    backgrounds = [rater.background for rater in record.raters if rater.code in included]
    return [
        *(
            each
            for title, steps in flows.items()
            for each in table(title, ("Step", "Count"), list(steps.items()))
        ),
        *_unfinished_table(study),
        *(answer_summary("Background", study.protocol.background, backgrounds) if record.closed else ()),
    ]


def size_sentence(study: Study) -> str:
    totals, left_out = _totals(study), _left_out(study)
    raters, cases = totals["Raters"], counted(totals["Cases"], "case")
    if totals["Patients"] != totals["Cases"]:
        cases += f" of {counted(totals['Patients'], 'patient')}"
    if study.protocol.design is Design.CROSSOVER and study.record.closed:
        positives = sum(study.record.truths.values())
        sentence = f"{counted(raters, 'reader')} read {cases}, {positives:,} of them positive."
    else:
        items = f"{counted(totals['Items'], 'item')} from " if totals["Items"] != totals["Cases"] else ""
        sentence = (
            f"{counted(raters, 'rater')} gave {counted(totals['Ratings'], 'rating')} of {items}{cases}."
        )
    return sentence + "".join(f" {step}: {count:,}." for step, count in left_out.items() if count)


def why_nothing_is_analysed(study: Study) -> str:
    record = study.record
    raters = [rating.rater for rating in record.ratings if not rating.rater.adjudicator]
    if not raters:
        return "only adjudicators answered" if record.ratings else "there are no answers to analyse"
    if not any(map(record.is_eligible, raters)):
        return "every rater who answered was left out for failing an attention check"
    attentive = "" if all(map(record.is_eligible, raters)) else " who passed the attention checks"
    return f"no reader{attentive} read every case under every treatment"


def _unfinished_readers(study: Study) -> list[str]:
    record = study.record
    return [
        each.code for each in record.raters if record.is_eligible(each) and record.is_analysed(each) is False
    ]


def _totals(study: Study) -> dict[str, int]:
    sample = study.sample
    return {
        "Raters": len(set(sample.raters.tolist())),
        "Ratings": len(sample),
        "Items": len(set(sample.items.tolist())),
        "Cases": len({rating.item.case for rating in sample.ratings}),
        "Patients": len(set(sample.patients.tolist())),
    }


def _left_out(study: Study) -> dict[str, int]:
    record = study.record
    inattentive = sum(not (rater.adjudicator or record.is_eligible(rater)) for rater in record.raters)
    return {
        "Raters left out for failing an attention check": inattentive,
        "Readers left out for not finishing": len(_unfinished_readers(study)),
    }


def _unfinished_table(study: Study) -> list[Table]:
    record, readers = study.record, _unfinished_readers(study)
    if not readers:
        return []
    note = "The test needs every reader to have read every case under every treatment."
    return table(
        "Readers left out",
        ("Reader", "Readings", "Out of"),
        [(each, record.readings_done[each], record.readings_needed) for each in readers],
        note,
    )


def _day(moment: datetime | None) -> str:
    return moment.date().isoformat() if moment else ""
