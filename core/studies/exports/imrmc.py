"""A crossover's readings as the input file of the FDA's iMRMC program."""

from urllib.parse import quote

from core.studies.exports.tables import SIMULATED
from core.studies.record import StudyRecord

_TRUTH_READERS = ("truth", "-1")  # iMRMC takes either reader's scores for the truth


def to_imrmc(record: StudyRecord) -> bytes:
    protocol = record.protocol
    score = protocol.analysis.primary or ""
    readings = record.analysed_ratings
    truths = {rating.item.case: int(bool(rating.item.truth)) for rating in readings}
    fractures = sum(truths.values())
    lines = [
        *([SIMULATED] if record.simulated else []),
        # A size is recognised anywhere in the header, so the name may hold no colon.
        f"Coxa study {_escaped(protocol.name, keep=' ')}",
        f"Scores are the answers to the question {score}",
        f"N0: {len(truths) - fractures}",
        f"N1: {fractures}",
        f"NR: {len({rating.rater.code for rating in readings})}",
        f"NM: {len({rating.item.arm for rating in readings})}",
        "BEGIN DATA:",
        *(f"truth,{_escaped(case)},truth,{truth}" for case, truth in truths.items()),
        *(
            f"{_reader(each.rater.code)},{_escaped(each.item.case)},{_escaped(each.item.arm)},{each.answers[score]}"
            for each in readings
        ),
    ]
    return "".join(f"{line}\n" for line in lines).encode("ascii")


def _escaped(name: str, keep: str = "") -> str:
    """iMRMC has no quoting, drops spaces and reads the system's code page. Percent signs keep names apart."""
    return quote(name, safe=keep, errors="surrogatepass")


def _reader(code: str) -> str:
    return f"%{ord(code[0]):X}{code[1:]}" if code in _TRUTH_READERS else _escaped(code)
