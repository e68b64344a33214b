"""A generator's evaluation as one document: Tables 4 to 6 of Paalvast et al., and what those leave out."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from core.documents import Block, Cell, Document, Heading, Paragraph, Table
from core.evaluation.wording import DECIMALS, document
from core.evaluation.written import Attempt, Way, Written, WrittenCase
from core.stats import Estimate, proportion
from core.stats.jackknife import share_difference
from core.stats.rows import codes
from core.stats.similarity import ORDERS, corpus_scores, rouge_l
from domain.errors import CoxaError
from domain.findings import FractureType, Side
from domain.wording import counted

type Judge = Callable[[WrittenCase, Attempt], bool | None]  # None where the case cannot tell

EXAMPLES = 3
TYPE_RIGHT, ERRORS = "Type agrees with the reference", "Type or side wrong"
SIMILARITY = (
    "As in the paper, punctuation is left out and a report without a fracture is one fixed sentence, on both "
    "sides. BLEU is over the whole set and ROUGE-L the mean F1; both resample patients."
)
RULES = (
    "The report reader reads each text. Type and side are judged against the case's reference label; the "
    "next two against the classifier's findings. Raw texts take its likeliest findings even where it is "
    "uncertain. After the check, such a case gets the structured report, which states no type. "
    "A copy has eight words or more, and repeats a training "
    "report whole or as it was cut down for learning."
)


def _type_is_right(case: WrittenCase, attempt: Attempt) -> bool:
    if case.truth.fracture is FractureType.UNSPECIFIED:
        return attempt.stated.fracture.is_fracture
    return attempt.stated.fracture is case.truth.fracture


def _side_is(case: WrittenCase, verdict: bool) -> bool | None:
    return None if case.truth.side is Side.UNKNOWN else verdict


def _side_is_wrong(case: WrittenCase, attempt: Attempt) -> bool | None:
    return _side_is(case, attempt.stated.side not in (case.truth.side, Side.UNKNOWN))


JUDGES: dict[str, Judge] = {
    TYPE_RIGHT: _type_is_right,
    "Wrong side": _side_is_wrong,
    "No side stated": lambda case, attempt: _side_is(case, attempt.stated.side is Side.UNKNOWN),
    ERRORS: lambda case, attempt: not _type_is_right(case, attempt) or bool(_side_is_wrong(case, attempt)),
    "Contradicts the prediction": lambda _, attempt: attempt.contradicts,
    "Says more than was predicted": lambda _, attempt: attempt.unsupported,
    "Verbatim copy of a training report": lambda _, attempt: attempt.copied,
}


def share(name: str, cases: Sequence[WrittenCase], way: Way) -> Estimate:
    return _share([(JUDGES[name](case, case.attempts[way]), case) for case in cases])


def fell_back(written: Written) -> Estimate:
    return _share([(case.fell_back if case.called else None, case) for case in written.cases])


def evaluate_written(written: Written) -> Document:
    cases = written.cases
    fractures = [case for case in cases if case.truth.fracture.is_fracture]
    tested, uncalled = counted(len(cases), "test case"), sum(not case.called for case in cases)
    headline = (
        f"{written.generator} ({written.version}) on {tested}. Raw, the type or side is wrong in "
        f"{share(ERRORS, cases, Way.BEAM)}. The check falls back on the structured writer for "
        f"{fell_back(written)} of the classifier's calls; on {uncalled:,} more it made no call."
    )
    findings: list[list[Cell]] = [
        [name, *(share(name, cases, way) for way in written.ways)] for name in JUDGES
    ]
    blocks: list[Block] = [
        Paragraph(headline, "headline"),
        Paragraph(f"Scored on {written.scored_on}."),
        *[Table("Left out of every figure", ("Reason", "Cases"), list(written.left_out.items()))]
        * bool(written.left_out),
        Heading("What the texts state"),
        Table("Findings, as in Table 5", ("Figure", *written.ways), findings, RULES, DECIMALS),
        Heading("Likeness to the original, as in Table 4"),
        _similarity("All cases", cases, written.ways),
        _similarity("Fractures only", fractures, written.ways),
        Heading("Examples, as in Table 6"),
        *_examples(fractures or cases),
    ]
    return document(f"Evaluation of {written.generator}", blocks, synthetic=written.synthetic)


def compare_written(first: Written, second: Written) -> Document:
    others = {case.case: case for case in second.cases if first.outside == second.outside}
    one = [case for case in first.cases if case.case in others and others[case.case].truth == case.truth]
    if not one:
        raise CoxaError(f"{first.generator} and {second.generator} have no test case in common.")
    other = [others[case.case] for case in one]
    columns = ("Figure", first.generator, second.generator, "Difference")
    blocks: list[Block] = [
        Paragraph(
            f"On {counted(len(one), 'test case')} in common. A difference is the second less the first.",
            "headline",
        ),
        *(
            Table(way, columns, [_paired(name, one, other, way) for name in JUDGES], RULES, DECIMALS)
            for way in (Way.BEAM, Way.CHECKED)
        ),
    ]
    return document(f"{first.generator} compared with {second.generator}", blocks, synthetic=first.synthetic)


def _share(judged: Sequence[tuple[bool | None, WrittenCase]]) -> Estimate:
    told = [(hit, case.patient) for hit, case in judged if hit is not None]
    return proportion(np.array([hit for hit, _ in told], bool), np.array([patient for _, patient in told]))


def _paired(name: str, one: Sequence[WrittenCase], other: Sequence[WrittenCase], way: Way) -> list[Cell]:
    judged = [[JUDGES[name](case, case.attempts[way]) for case in side] for side in (one, other)]
    told = [at for at, pair in enumerate(zip(*judged, strict=True)) if None not in pair]
    first, second = (np.array([side[at] for at in told], bool) for side in judged)
    difference = share_difference(first, second, codes([one[at].patient for at in told]))
    return [name, share(name, one, way), share(name, other, way), difference]


def _similarity(title: str, cases: Sequence[WrittenCase], ways: Sequence[Way]) -> Table:
    references, patients = [case.reference.split() for case in cases], [case.patient for case in cases]
    by_way = [
        corpus_scores([case.attempts[way].compared.split() for case in cases], references, patients)
        for way in ways
    ]
    names = [*(f"BLEU-{order}" for order in ORDERS), "ROUGE-L"]
    return Table(
        title,
        ("Score", *ways),
        [[name, *(each[name] for each in by_way)] for name in names],
        SIMILARITY,
        DECIMALS,
    )


def _examples(cases: Sequence[WrittenCase]) -> Iterator[Table]:
    scored = [
        (rouge_l(case.attempts[Way.BEAM].compared.split(), case.reference.split()), case) for case in cases
    ]
    ranked = sorted(scored, key=lambda each: each[0])
    for title, chosen in (("Most like the original", ranked[::-1]), ("Least like the original", ranked)):
        rows = [(score, case.original, case.attempts[Way.BEAM].text) for score, case in chosen[:EXAMPLES]]
        yield Table(title, ("ROUGE-L", "Original", Way.BEAM), rows)
