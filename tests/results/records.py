"""Simulated records of each preset, and ways to look into their reports."""

import numpy as np

from core.documents import Chart, Paragraph, to_records
from core.studies.protocol import Design, Method, from_preset
from core.studies.record import ItemRecord, Rater, Rating, ShownText, StudyRecord
from domain.records import QuestionKind

AWKWARD = "#NOF ~5mm~ *left* $1 $2 </script><b>b</b>"
SIZES = {  # raters, cases, and items for each rater where they do not rate all
    "language-quality": (63, 300, 6),
    "medical-content": (8, 32, 4),
    "patient-understanding": (6, 23, None),
    "summary-check": (3, 23, None),
    "reader-study": (5, 100, None),
    "labelling": (2, 100, None),
    "report-labelling": (3, 40, None),
}
FINDINGS = ("neck", "none", "trochanteric", "none")


def simulated(preset, *, effect=0.0, size=None, **settings):
    """Every arm but the first is rated `effect` points higher."""
    protocol, random = from_preset(preset, seed=1, **settings), np.random.default_rng(1)
    rater_count, cases, each = size or SIZES[preset]
    items = list(_items(protocol, cases, random))
    raters = [
        Rater(
            f"R{number:02}",
            finished=True,
            background={ask.key: _answer(ask, 0, random) for ask in protocol.background},
            feedback={"remarks": "Simulated feedback."} if number == 1 else {},
        )
        for number in range(1, rater_count + 1)
    ]
    ease = {item.case: random.normal(0, 0.5) for item in items}
    ratings = []
    for number, rater in enumerate(raters):
        leniency = random.normal(0, 0.5)
        for item in [items[(number * each + at) % len(items)] for at in range(each)] if each else items:
            shift = effect * (item.arm in protocol.compared[1:])
            level = leniency + ease[item.case] + shift
            if protocol.design is Design.CROSSOVER:
                level = leniency + ease[item.case] + (1 + shift) * (1 if item.truth else -1)
            answers = {ask.key: _answer(ask, level, random, item) for ask in protocol.questions}
            themes = {"explanation": ["displacement", "arthrosis"][: random.integers(3)]}
            ratings.append(Rating(rater, item, answers, seconds=random.gamma(4, 5), themes=themes))
    return StudyRecord(
        protocol,
        items,
        raters,
        ratings,
        simulated=True,
        case_flow={"Cases in the workspace": 4 * cases, "Drawn": cases},
        participant_flow={"Consented": rater_count + 1, "Withdrew": 1},
        label_flow={"agreed": cases - 9, "adjudicated": 8, "unsettled": 1} if "labelling" in preset else {},
    )


def _items(protocol, cases, random):
    arms, method = protocol.compared or ("",), protocol.sampling.method
    shares = [arm.name for arm in protocol.arms for _ in range(arm.share)]
    for number in range(cases):
        finding = FINDINGS[2 * number % 4 if protocol.sampling.fractures_only else number % 4]
        stratum = ("long", "differing", "random", "random")[number % 4] if method is Method.PURPOSIVE else ""
        for arm in [shares[number % len(shares)]] if method is Method.MATCHED else arms:
            shown = [each.name for each in protocol.arms if arm in ("", each.name)]
            texts = [ShownText(name, "simulation", "1", "word " * random.integers(5, 30)) for name in shown]
            yield ItemRecord(
                f"I{number}-{arms.index(arm)}",
                *(f"C{number:03}", f"P{number:03}", arm, stratum, finding, finding != "none"),
                copied=method is Method.MATCHED and number % 30 == 1,
                synthetic=True,
                texts=texts,
            )


def _answer(ask, level, random, item=None):
    noisy = level + random.normal()
    if ask.kind is QuestionKind.TEXT:
        return (
            f"A simulated comment on case {item.case}, which runs on for long enough to need a second line."
        )
    if ask.options:
        right = item and item.finding in ask.options and random.random() < 0.9
        return item.finding if right else str(random.choice(list(ask.options)))
    middle, spread = {
        QuestionKind.LIKERT: (ask.points / 2 + 1, 1),
        QuestionKind.YES_NO: (0.3, 1),
        QuestionKind.CONFIDENCE: (50, 15),
        QuestionKind.NUMBER: (24, 2),
    }[ask.kind]
    return min(max(round(middle + spread * noisy), ask.bounds[0]), ask.bounds[1])


def rows(document, table, **wanted):
    return [row for row in to_records(document) if row["table"] == table and wanted.items() <= row.items()]


def row(document, table, **wanted):
    (found,) = rows(document, table, **wanted)
    return found


def headlines(document):
    return [each.text for each in document.blocks if isinstance(each, Paragraph) and each.tone == "headline"]


def charts(document):
    return [block for block in document.blocks if isinstance(block, Chart)]
