"""What the raters wrote, and the themes that researchers gave it."""

from collections import defaultdict

from core.documents import Table
from core.studies.record import Rating
from core.studies.results.participants import answer_summary
from core.studies.results.sample import Study
from core.studies.results.section import table
from domain.records import QuestionKind

QUOTES_A_THEME = 3
MAX_QUOTE = 2000


def comment_tables(study: Study) -> list[Table]:
    comments, themes, quotes = [], [], []
    for ask in study.questions(QuestionKind.TEXT):
        for name, group in study.groups.items():
            written = [rating for rating in group.ratings if ask.key in rating.answers]
            comments += [(ask.key, name, *_quote(rating, ask.key)) for rating in written]
            coded: dict[str, list[Rating]] = defaultdict(list)
            for rating in written:
                for theme in dict.fromkeys(rating.themes.get(ask.key, ())):
                    coded[theme].append(rating)
            for theme, found in sorted(coded.items(), key=lambda each: (-len(each[1]), each[0])):
                raters = len({rating.rater.code for rating in found})
                themes.append((ask.key, name, theme, len(found), len(written), raters))
                quotes += [(name, theme, *_quote(rating, ask.key)) for rating in found[:QUOTES_A_THEME]]
    group_noun, quote = study.group_noun, ("Rater", "Case", "Comment")
    return [
        *table(
            "Themes",
            ("Question", group_noun, "Theme", "Comments", "Out of", "Raters"),
            themes,
            "A comment can have several themes, or none.",
        ),
        *table("Quotes", (group_noun, "Theme", *quote), quotes, f"The first {QUOTES_A_THEME} of each theme."),
        *table("Comments", ("Question", group_noun, *quote), comments),
        *_feedback(study),
    ]


def _quote(rating: Rating, key: str) -> tuple[str, str, str]:
    return rating.rater.code, rating.item.case, _cut(str(rating.answers[key]))


def _cut(text: str) -> str:
    return text if len(text) <= MAX_QUOTE else f"{text[:MAX_QUOTE]} […]"


def _feedback(study: Study) -> list[Table]:
    raters = [rater for rater in study.record.raters if study.record.is_eligible(rater)]
    written = [
        (ask.key, rater.code, _cut(str(rater.feedback[ask.key])))
        for ask in study.protocol.feedback
        for rater in raters
        if ask.kind is QuestionKind.TEXT and ask.key in rater.feedback
    ]
    return [
        *answer_summary("Closing questions", study.protocol.feedback, [rater.feedback for rater in raters]),
        *table("Closing feedback", ("Question", "Rater", "Comment"), written),
    ]
