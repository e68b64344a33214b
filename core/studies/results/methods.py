"""The methods section, written from the protocol."""

from collections.abc import Iterator

from core.documents import Block, Paragraph
from core.studies.protocol import MODEL, ORIGINAL, Ask, Design, Formatting, Layout, Method, Protocol
from core.studies.results.sample import Study
from core.studies.results.section import table
from core.studies.results.statistical_methods import departures, statistics_used
from core.studies.results.wording import listed
from domain.records import RAW, QuestionKind
from domain.summaries import SUMMARY_SOURCES
from domain.wording import counted

ELSEWHERE = (
    "These answers were collected elsewhere and read from a table. Coxa knows nothing of their sampling, "
    "blinding, consent or ethics approval, nor whether the primary question and margin were fixed beforehand."
)
SOURCES = {ORIGINAL: "the original report", MODEL: "written by Coxa's model"}
SOURCES |= {name: f"Coxa's {level} summary of the report" for name, level in SUMMARY_SOURCES.items()}
FORMATTING = {
    Formatting.AS_WRITTEN: "Texts were shown as written.",
    Formatting.UNIFORM: "Every text was shown in the same way, as one paragraph.",
    Formatting.PLAIN: "Every text was shown as one paragraph, without capitals or punctuation.",
}
ANSWERS = {
    QuestionKind.YES_NO: "yes or no",
    QuestionKind.NUMBER: "a number",
    QuestionKind.TEXT: "free text",
}


def methods_blocks(study: Study) -> list[Block]:
    protocol = study.protocol
    if study.record.collected_elsewhere:
        return [Paragraph(ELSEWHERE), Paragraph(" ".join(statistics_used(study)))]
    parts = (
        _design(protocol),
        _sampling(protocol),
        _blinding(protocol),
        statistics_used(study),
        departures(study),
    )
    questions = [(ask.key, ask.prompt, _answer(ask)) for ask in protocol.questions]
    writers = {(text.arm, text.writer, text.version) for item in study.record.items for text in item.texts}
    return [
        *(Paragraph(text) for part in parts if (text := " ".join(part))),
        *table("Questions", ("Question", "Wording", "Answer"), questions),
        *table("Writers", ("Arm", "Writer", "Version"), sorted(writers)),
    ]


def _design(protocol: Protocol) -> Iterator[str]:
    show, assignment = protocol.show, protocol.assignment
    if protocol.design is Design.CROSSOVER:
        yield (
            "In a fully crossed, counterbalanced crossover, every reader read every case twice, once without "
            "and once with the model's prediction, in two sessions with a washout of at least "
            f"{assignment.washout_days:g} days."
        )
        if protocol.arms:
            yield f"The aided reading also showed the texts {_arms(protocol)}."
    elif protocol.design is Design.LABELLING:
        yield (
            f"Readers labelled each case's {'films' if show.films else 'report'} independently. Cases on "
            "which they differed went to adjudication, and adjudicators' answers are not in the figures of "
            "agreement."
        )
    else:
        texts = "one text at a time" if show.texts is Layout.APART else "all of a case's texts together"
        seen = {
            texts: bool(protocol.arms),
            "the films": show.films,
            "the original report": show.original,
            "the model's prediction": show.prediction,
        }
        yield f"In this rating study, raters saw {listed(part for part, shown in seen.items() if shown)}."
        if protocol.arms:
            yield f"The texts were {_arms(protocol)}."
    if assignment.per_rater:
        yield f"Each rater was given up to {counted(assignment.per_rater, 'item')}."
    if assignment.per_item:
        yield f"Each item was given to up to {counted(assignment.per_item, 'rater')}."
    if protocol.design is Design.RATING and protocol.compared:
        again = (
            "could meet a case again in another arm" if assignment.repeat_cases else "never met a case twice"
        )
        yield f"A rater {again}."
    yield "The last version of an answer counts." if assignment.changes else "Answers could not be changed."
    if assignment.attention_checks:
        fate = "left out" if protocol.analysis.exclude_inattentive else "kept in the analysis"
        checks = counted(assignment.attention_checks, "attention check")
        yield f"Raters had {checks}; any who failed one were {fate}."


def _arms(protocol: Protocol) -> str:
    return listed(f"'{arm.name}' ({SOURCES.get(arm.source, f'from {arm.source}')})" for arm in protocol.arms)


def _sampling(protocol: Protocol) -> Iterator[str]:
    sampling = protocol.sampling
    cases = "fracture case" if sampling.fractures_only else "case"
    if sampling.method is Method.MATCHED:
        shares = ":".join(str(arm.share) for arm in protocol.arms)
        yield (
            f"The protocol called for {counted(sampling.size, 'text')} on {cases}s, with the arms in the "
            f"ratio {shares}, in the cohort's mix of fracture types and matched in length."
        )
    elif sampling.method is Method.PURPOSIVE:
        yield (
            f"The protocol called for a purposive sample of {counted(sampling.size, cases)} in three strata: "
            "a generated report above the mean length ('long'), one whose fracture type or side differs "
            "from the original's ('differing'), and cases drawn at random from the rest ('random'). The "
            "'long' and 'random' strata hold only cases whose two reports agree in type and side. No stratum "
            "represents the cohort, so they are reported apart."
        )
    else:
        share = f", {sampling.fracture_share:.0%} of them with a fracture" if sampling.fracture_share else ""
        yield f"The protocol called for a random sample of {counted(sampling.size, cases)}{share}."
    if not sampling.templates:
        yield "Template-written reports were left out."
    if protocol.shows_model_output:
        yield "Coxa's model was used only for patients outside its training, tuning and calibration."
    if outside := dict.fromkeys(
        f"'{arm.source}'"
        for arm in protocol.arms
        if arm.source not in SOURCES and not arm.source.endswith(RAW)
    ):
        yield f"Whether these patients served to train or tune {listed(outside)} is not known to Coxa."


def _blinding(protocol: Protocol) -> Iterator[str]:
    if protocol.design is not Design.RATING:
        unseen = (
            "the reference label or the original report"
            if protocol.design is Design.CROSSOVER
            else "any prediction or existing label"
        )
        yield f"Readers did not see {unseen}, nor each other's answers."
        if protocol.design is Design.CROSSOVER and protocol.arms:
            yield FORMATTING[protocol.show.formatting]
    elif protocol.arms:
        yield f"Raters were {'not ' if protocol.show.blinded else ''}told the source of each text."
        yield FORMATTING[protocol.show.formatting]


def _answer(ask: Ask) -> str:
    if ask.kind in ANSWERS or not ask.bounds:
        answer = ANSWERS.get(ask.kind) or f"one of: {'; '.join(ask.options.values())}"
    else:
        ends = zip(ask.bounds, (ask.low, ask.high), strict=True)
        answer = " to ".join(f"{end} ({anchor})" if anchor else str(end) for end, anchor in ends)
    return answer if ask.required else f"{answer} (optional)"
