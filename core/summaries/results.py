"""What a summariser is worth, as a document. It holds figures only, and so may travel with the model."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from core.documents import Block, Cell, Chart, Document, Drawing, Paragraph, Table, colour, to_text
from core.stats.intervals import Estimate, proportion
from core.stats.similarity import corpus_scores, plain_words
from core.summaries.corpus import Report
from core.summaries.faults import Change
from core.summaries.summariser import Summariser, SummariserCard
from core.summaries.testing import Trial
from domain.summaries import Level
from domain.wording import counted, tallied


def results_document(summariser: Summariser, trial: Trial) -> Document:
    card = summariser.card
    blocks: list[Block] = [
        Paragraph(
            f"{card.recipe.base}, fine-tuned on {counted(card.impressions, 'impression')} and then on "
            f"{max(card.loss_by_size):,} lay summaries from the teacher '{card.teacher}' "
            f"({tallied(card.targets)}). "
            f"Reports left out: {tallied(card.left_out) or 'none'}."
        ),
        *(
            [_overlap(trial), _faults(trial)]
            if trial.reports
            else [Paragraph("No report was left to test it on.", "warning")]
        ),
        Table(
            "Validation loss by training size",
            ("Lay summaries", "Lowest validation loss"),
            [(size, min(losses)) for size, losses in card.loss_by_size.items()],
            "Cross-entropy for each token of the same validation summaries. One run for each size, so there "
            "is no interval.",
            decimals=3,
        ),
        Chart("Validation loss against training size", partial(_loss_by_size, card)),
    ]
    if card.synthetic:
        blocks.insert(
            0,
            Paragraph(
                "Trained and tested on synthetic reports: the figures show only that the code works.",
                "warning",
            ),
        )
    return Document(f"Summariser {summariser.name}", blocks)


def model_card(results: Document) -> str:
    return (
        f"# {results.title}\n\nFor research. It has learnt from patients' reports and may repeat their "
        "words, so keep it as "
        "you keep them. Its summaries are safe to show only through Coxa's "
        f"check.\n\n```\n{to_text(results)}\n```"
    )


def rouge(texts: Sequence[str], reports: Sequence[Report]) -> Estimate:
    if not reports:
        return Estimate(0, reason="no such reports")
    references = [plain_words(report.impression) for report in reports]
    return corpus_scores(list(map(plain_words, texts)), references, [report.digest for report in reports])[
        "ROUGE-L"
    ]


def share(hits: Sequence[bool]) -> Estimate:
    return proportion(np.array(hits, bool), np.arange(len(hits)))


def _overlap(trial: Trial) -> Table:
    abnormal = [
        i for i, each in enumerate(trial.reports) if any(f.is_abnormal for f in each.findings_source.facts)
    ]
    rows = [
        (
            name,
            rouge(texts, trial.reports),
            rouge([texts[i] for i in abnormal], [trial.reports[i] for i in abnormal]),
        )
        for name, texts in trial.impressions.items()
    ]
    note = (
        "Against the radiologist's impression, before the check. No test report has a training "
        "report's findings."
    )
    return Table(
        "ROUGE-L of the expert summaries", ("Writer", "All test reports", "Abnormal ones"), rows, note, 3
    )


def _faults(trial: Trial) -> Table:
    def having(*changes: Change) -> list[Estimate]:
        return [
            share([any(fault.change in changes for fault in each.faults) for each in trial.shown[level]])
            for level in Level
        ]

    rows: list[list[Cell]] = [["Any: replaced by the composed summary", *having(*Change)]]
    rows += [[change.capitalize(), *having(change)] for change in Change]
    note = "Shares of the test reports. These are the check's own counts, and no measure of what it misses."
    return Table(
        "Faults in the model's summaries", ("Fault", *(level.capitalize() for level in Level)), rows, note, 3
    )


def _loss_by_size(card: SummariserCard) -> Drawing:
    sizes = list(card.loss_by_size)
    points = {"x": sizes, "y": [min(losses) for losses in card.loss_by_size.values()]}
    layout = {
        "height": 320,
        "xaxis": {"title": {"text": "Lay summaries in training"}, "type": "log", "tickvals": sizes},
        "yaxis": {"title": {"text": "Validation loss"}, "rangemode": "tozero"},
    }
    return {
        "data": [points | {"type": "scatter", "mode": "lines+markers", "line": {"color": colour(0)}}],
        "layout": layout,
    }
