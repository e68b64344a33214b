"""What the facts of one sentence take from each other. Each step says whether it could be sure."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from core.reports.cues import Hit, Role
from core.reports.passages import Parse
from core.summaries.facts import Certainty, Fact, Link, Place
from core.summaries.glossary import Kind, term_of, terms, word_lists
from core.summaries.places import places_in
from core.summaries.statements import is_a, kind_of

_TIES = {Role.PREPOSITION, Role.BECAUSE}


def relate(
    facts: dict[Hit, Fact], hits: Sequence[Hit], parsed: Parse, *, is_first: bool, is_advice: bool
) -> bool:
    anchors = [hit for hit, fact in facts.items() if fact.term.kind not in (Kind.FEATURE, Kind.GRADE)]
    findings = [facts[hit] for hit in anchors]
    if not facts:
        _view(facts, hits, parsed, is_title=is_first)
    if findings and findings[0].link is not Link.CAUSE:  # there is nothing before it
        findings[0].link = Link.NONE
    if any(hit.value == "except" for hit in hits):
        for fact in findings:
            fact.adjectives += [terms()["other"]] * (not fact.is_abnormal and not fact.has("other"))
    _deny_the_list(findings)
    for earlier, later in pairwise(anchors):
        _follow(facts[earlier], facts[later])
        _join_break_and_implant(
            facts[earlier], facts[later], [hit for hit in hits if earlier.end <= hit.start < later.start]
        )
    for hit, fact in facts.items():
        _doubt_an_old_one(hit, fact, hits, parsed)
    _drop_repeated_implants(facts)
    return (
        _advise(findings, hits, parsed, is_headed=is_advice)
        and all(_is_plain(hit, fact, parsed) for hit, fact in facts.items())
        and any(is_a(hit, "cause") for hit in hits) == any(fact.link is Link.CAUSE for fact in findings)
    )


def _view(facts: dict[Hit, Fact], hits: Sequence[Hit], parsed: Parse, *, is_title: bool) -> None:
    """ "AP pelvis and lateral left hip." """
    views = [hit for hit in hits if is_a(hit, "view") or (is_title and hit.role is Role.SITE)]
    if views and (places := places_in(hits, parsed.words.keys)):
        facts[views[0]] = Fact(terms()["view"], Certainty.PRESENT, places=places)


def _deny_the_list(findings: Sequence[Fact]) -> None:
    """In "no effusion, suspicious opacity or pneumothorax", the doubt does not end the denial."""
    for start, first in enumerate(findings):
        listed = list(takewhile(lambda fact: fact.link in (Link.AND, Link.OR), findings[start + 1 :]))
        last = max((index for index, fact in enumerate(listed) if fact.link is Link.OR), default=-1)
        if first.certainty is Certainty.ABSENT and not any(fact.side for fact in listed[: last + 1]):
            for fact in listed[: last + 1]:
                fact.certainty = Certainty.ABSENT


def _follow(earlier: Fact, later: Fact) -> None:
    if later.link is Link.OR and earlier.certainty is Certainty.PRESENT and earlier.is_abnormal:
        earlier.certainty = Certainty.POSSIBLE  # "scarring or atelectasis" states neither
        later.certainty = Certainty.POSSIBLE if later.certainty is Certainty.PRESENT else later.certainty
    if (
        later.term.kind is Kind.STATE
        and not later.side
        and all(p.term.is_a("position") for p in later.places)
    ):
        if earlier.term.kind is Kind.STATE or earlier.term.is_a("calcification"):
            later.places, later.side = earlier.places, earlier.side
        elif earlier.term.is_a("implant") and earlier.certainty is Certainty.PRESENT:
            later.owner, later.places = earlier, []
    elif not later.side and earlier.is_abnormal and later.term.id in earlier.term.sign_of:
        later.side = earlier.side
        later.places = [place._replace(side=earlier.side) for place in later.places]


def _join_break_and_implant(earlier: Fact, later: Fact, between: Sequence[Hit]) -> None:
    """ "A nail for a fracture" and "fracture fixation" tell of a break that has been treated."""
    roles = {hit.role for hit in between}
    if earlier.term.is_a("fracture") and later.term.is_a("implant") and Role.NEAR in roles:
        earlier.places = [
            *(p for p in earlier.places if p.relation == "in"),
            Place(terms()["periprosthetic"]),
        ]
        later.places = [place._replace(relation="in") for place in later.places]
    if earlier.term.is_a("implant", "surgery") and later.term.is_a("fracture"):
        broken, is_treated = later, bool(roles & _TIES) and roles <= _TIES | {Role.SITE, Role.SIDE}
    else:
        broken, is_treated = (
            earlier,
            earlier.term.is_a("fracture") and later.term.is_a("fixation_device") and not between,
        )
    if is_treated and broken.certainty is Certainty.PRESENT and not broken.is_old:
        broken.adjectives.append(terms()["treated"])


def _drop_repeated_implants(facts: dict[Hit, Fact]) -> None:
    """ "The stem of the prosthesis" is one implant."""
    owners = {fact.owner for fact in facts.values()}
    for hit, fact in list(facts.items()):
        is_bare = fact.term.is_a("implant") and not (
            fact.side or fact.places or fact.adjectives or fact in owners
        )
        twins = (each for each in facts.values() if each is not fact and each.term is fact.term)
        if is_bare and any(each.certainty is fact.certainty for each in twins):
            del facts[hit]


def _advise(findings: Sequence[Fact], hits: Sequence[Hit], parsed: Parse, *, is_headed: bool) -> bool:
    """A test is advice only where the report says so, and only advice has a condition or an aim."""
    steps = [fact for fact in findings if fact.term.kind is Kind.STEP]
    conditions = [
        term for hit in hits if hit.role is Role.HYPOTHETICAL and (term := term_of(hit)) and term.lay
    ]
    is_option = any(is_a(hit, "option") for hit in hits)
    is_urged = any(is_a(hit, "advised") for hit in hits)
    is_done = any((parsed.words.keys[hit.start],) in word_lists("doubtful", "past") for hit in hits)
    has_aim = any(is_a(hit, "to_check", "to_be_sure") for hit in hits)
    is_suggested = any(is_headed or step.certainty.is_doubt for step in steps)
    is_advice = is_option or is_urged or conditions or has_aim or is_suggested
    if not steps or not is_advice:
        return not (steps or is_advice)
    if is_done or any(step.certainty.is_denial for step in steps):
        return False
    for step in steps:
        step.certainty = (
            Certainty.OPTIONAL
            if is_option or (step.certainty.is_doubt and not is_urged)
            else Certainty.ADVISED
        )
    steps[-1].asides += conditions
    return True


def _doubt_an_old_one(anchor: Hit, fact: Fact, hits: Sequence[Hit], parsed: Parse) -> None:
    """The reader gives a word one mark, so in "possible old fracture" the doubt is still to be had."""
    if parsed.marks[anchor.start] is not Role.HISTORICAL:
        return
    age = parsed.marked_by[anchor.start]
    doubt = next((hit for hit in hits if hit.role is Role.SPECULATED and hit.end == age.start), None)
    if doubt and doubt.start < anchor.start:
        fact.certainty = Certainty.PROBABLE if is_a(doubt, "probable") else Certainty.POSSIBLE
        parsed.marked_by[anchor.start] = doubt


def _is_plain(hit: Hit, fact: Fact, parsed: Parse) -> bool:
    """Whether the lay sentence for it would mean what the report does."""
    term, is_denied = fact.term, fact.certainty.is_denial
    if term.kind is Kind.FEATURE and fact.owner:
        of_a_break = fact.owner.term.is_a("fracture", "cortical_break", "gap")
        if (parsed.words.keys[hit.start],) in word_lists("doubtful", "after_a_break"):
            return not of_a_break  # a stable fracture is one that will not shift
        if (fact.owner.link is Link.CAUSE and not parsed.marks[hit.start]) or (
            fact.owner.certainty.is_doubt and not parsed.marks[hit.start]
        ):
            return False  # it was seen, whatever it is put down to
        if fact.owner.certainty.is_denial:
            return is_denied
        return of_a_break or term.subject in ("this", "position")
    if term.kind is Kind.STATE:
        has_subject = fact.places or fact.owner or term.subject != "pieces"
        return (
            bool(has_subject)
            and not (is_denied and term.is_a("normal"))
            and fact.certainty is not Certainty.SUPPOSED
        )
    if term.kind is Kind.REMARK or kind_of(hit) is Kind.GRADE:
        return fact.certainty is Certainty.PRESENT and not fact.adjectives
    is_misplaced = term.is_a("fracture") and any(site.is_a("chest", "soft_tissue") for site in fact.sites)
    if term.is_a("implant") and fact.has("treated"):  # a "well fixed" stem
        return False
    return not is_misplaced and not (is_denied and fact.has("healed", "healing"))
