"""A study's results as one document."""

from collections import Counter
from collections.abc import Iterator, Sequence

from core.documents import Block, Document, Heading, Paragraph
from core.studies.protocol import Design
from core.studies.record import StudyRecord
from core.studies.results.agreement import agreement_section
from core.studies.results.automatic_scores import automatic_scores_section
from core.studies.results.classical import classical_section
from core.studies.results.comments import comment_tables
from core.studies.results.comparison import comparison_section
from core.studies.results.crossover import crossover_section, further_questions
from core.studies.results.flow import about_table, flow_tables, size_sentence, why_nothing_is_analysed
from core.studies.results.majority import majority_section
from core.studies.results.methods import methods_blocks
from core.studies.results.sample import Study
from core.studies.results.section import Section, table
from core.studies.results.summaries import summary_section
from core.studies.results.wording import listed
from domain.wording import counted

SIMULATED_MARK = "Simulated data"
SIMULATED = "These answers are simulated. Nobody gave them, and they say nothing about any model or reader."
STILL_OPEN = (
    "The study has not closed. Its answers are analysed, and any arms compared, once it closes, so that an "
    "early look cannot decide when to stop."
)


def analyse(record: StudyRecord) -> Document:
    study = Study(record, record.analysed_ratings)
    sections = _sections(study)
    headlines = [size_sentence(study)] if study.sample else []
    headlines += [text for section in sections for text in section.headlines]
    charts = [chart for section in sections for chart in section.charts]
    if record.simulated:
        headlines = [f"{SIMULATED_MARK}: {text}" for text in headlines]
        charts = [chart.marked(SIMULATED_MARK) for chart in charts]
    blocks = [
        *(Paragraph(text, "warning") for text in _caveats(study)),
        *_under(
            "How the table was read", table("Columns", ("Column", "Read as", "Values"), record.columns_read)
        ),
        *_under("Results", [Paragraph(text, "headline") for text in headlines]),
        *_under(
            "Methods" if record.closed else "Study",
            [
                *(methods_blocks(study) if record.closed else ()),
                *(Paragraph(text, "warning") for text in record.warnings),
                *about_table(study),
            ],
        ),
        *_under("Cases and participants", flow_tables(study)),
        *_under("Tables", [each for section in sections for each in section.tables]),
        *_under("Figures", charts),
        *_under("Comments", comment_tables(study)),
    ]
    return Document(record.protocol.name + (" (simulated)" if record.simulated else ""), blocks)


def _sections(study: Study) -> list[Section]:
    design = study.protocol.design
    if not study.record.closed:
        return [Section([STILL_OPEN])]
    if not study.sample:
        return [Section([f"The results are not estimable: {why_nothing_is_analysed(study)}."])]
    if design is Design.CROSSOVER:
        return [
            crossover_section(study),
            summary_section(study, further_questions(study)),
            agreement_section(study),
        ]
    if design is Design.LABELLING:
        return [agreement_section(study), _label_flow(study), summary_section(study, study.numeric)]
    return [
        comparison_section(study),
        summary_section(study, study.numeric),
        majority_section(study),
        agreement_section(study),
        classical_section(study),
        automatic_scores_section(study),
    ]


def _label_flow(study: Study) -> Section:
    flow = study.record.label_flow
    steps = listed(f"{count:,} {step.lower()}" for step, count in flow.items() if count)
    return Section([f"Of {counted(sum(flow.values()), 'label')}, there were {steps}."] if steps else [])


def _caveats(study: Study) -> Iterator[str]:
    record = study.record
    if record.simulated:
        yield SIMULATED
    cases = {item.case: item for item in record.items}
    if synthetic := sum(item.synthetic for item in cases.values()):
        which = (
            "The cases are"
            if synthetic == len(cases)
            else f"{synthetic:,} of {counted(len(cases), 'case')} are"
        )
        yield f"{which} synthetic: made by a program, not taken from patients."
    repeated = sum(count > 1 for count in Counter(item.patient for item in cases.values()).values())
    if repeated and record.closed and study.protocol.design is Design.CROSSOVER:
        yield (
            f"Several cases come from one patient ({counted(repeated, 'such patient')}). The accuracy "
            "figures take cases as independent, so their intervals may be too narrow."
        )


def _under(heading: str, blocks: Sequence[Block]) -> list[Block]:
    return [Heading(heading), *blocks] if blocks else []
