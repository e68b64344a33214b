"""Whether the probabilities mean what they say."""

from collections.abc import Iterator

from core.documents import Block, Cell, Heading, Paragraph, Table
from core.evaluation.charts import calibration_chart
from core.evaluation.outcomes import Outcomes
from core.evaluation.wording import DECIMALS
from core.stats import proportion
from core.stats.calls import brier, calibration, share_among
from core.stats.jackknife import mean

BINS = 10


def calibration_section(assumed: float, cases: Outcomes) -> Iterator[Block]:
    assessed = cases[cases.assessed]
    columns = assessed.fractured, assessed.p_fracture, assessed.patient
    observed = proportion(cases.fractured, cases.patient)
    rows: list[list[Cell]] = [
        ["Prevalence observed, every case", observed],
        ["Prevalence observed, assessed cases", share_among(cases.fractured, cases.assessed, cases.patient)],
        ["Mean probability, assessed cases", mean(assessed.p_fracture, assessed.patient).bounded()],
        ["Brier score, assessed cases", brier(*columns)],
    ]
    note = "The Brier score is the mean squared error of the probability of a fracture: 0 is perfect."
    assumption = f"The probabilities assume a prevalence of fractures of {assumed:.3f}"
    yield Heading("Calibration")
    if observed.low is None or observed.high is None or observed.low <= assumed <= observed.high:
        yield Paragraph(f"{assumption}; here it is {observed}.")
    else:
        lean = "high" if assumed > observed.high else "low"
        yield Paragraph(f"{assumption}, but here it is {observed}, so they may be too {lean}.", "warning")
    yield Table("Probabilities against what was observed", ("Figure", "Value"), rows, note, DECIMALS)
    yield from calibration_chart(calibration(*columns, BINS))
