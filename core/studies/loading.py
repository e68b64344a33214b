"""A stored study as the record that its results and exports are made from."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from core.reports.sections import narrative
from core.studies.design.formatting import shown
from core.studies.protocol import ATTENTION, ORIGINAL
from core.studies.record import ItemRecord, Rater, Rating, ShownText, StudyRecord
from core.studies.running.progress import Standing, standing_of
from core.studies.snapshot import Responses, Snapshot, read_responses, take_snapshot
from core.studies.stored import item_code
from core.workspace import Workspace
from db import Study
from db.participation import participant_code
from domain.findings import FractureType
from domain.records import StudyState


def load_record(workspace: Workspace, study: Study) -> StudyRecord:
    with workspace.read() as session:
        return record_of(take_snapshot(session, workspace.folder, study), read_responses(session, study))


def record_of(snapshot: Snapshot, responses: Responses) -> StudyRecord:
    study, items, raters = snapshot.study, _items(snapshot), _raters(snapshot, responses)
    ratings, positions = [], Counter[int]()
    for task_id, participant_id, item_id, sitting, expected, seconds, revision, saved_at in responses.tasks:
        positions[participant_id] += 1
        answers = responses.answers[task_id]
        ratings.append(
            Rating(
                rater=raters[participant_id],
                item=items[item_id],
                answers={key: value for key, value in answers.items() if key != ATTENTION}
                if expected
                else answers,
                position=positions[participant_id],
                session=sitting,
                seconds=seconds,
                revision=revision,
                saved_at=saved_at,
                themes=snapshot.themes.get(task_id, {}),
            )
        )
    return StudyRecord(
        protocol=snapshot.protocol,
        items=list(items.values()),
        raters=list(raters.values()),
        ratings=ratings,
        closed=study.state is StudyState.CLOSED,
        simulated=study.simulated,
        opened_at=study.opened_at,
        closed_at=study.closed_at,
        case_flow=study.case_flow | {"Items rated": len({rating.item.code for rating in ratings})},
        participant_flow=_participant_flow(snapshot, raters, rating=len(positions)),
        label_flow=responses.labels,
        warnings=study.warnings,
    )


def _raters(snapshot: Snapshot, responses: Responses) -> dict[int, Rater]:
    passed: dict[int, list[bool]] = defaultdict(list)
    for task_id, participant_id, _, _, expected, _, _, _ in responses.tasks:
        if expected:
            passed[participant_id].append(responses.answers[task_id][ATTENTION] == expected)
    return {
        each.id: Rater(
            code=participant_code(each.number),
            adjudicator=each.adjudicator,
            finished=each.finished_at is not None,
            checks=len(passed[each.id]),
            checks_failed=passed[each.id].count(False),
            background=each.background or {},
            feedback=each.feedback,
        )
        for each in snapshot.participants
        if each.consented_at and not each.withdrawn_at
    }


def _items(snapshot: Snapshot) -> dict[int, ItemRecord]:
    texts: dict[int, list[ShownText]] = defaultdict(list)
    headers = snapshot.headers
    for item_id, arm, writer, version, body in snapshot.texts:
        as_seen = body if arm is None else shown(body, snapshot.protocol.show.formatting)
        texts[item_id].append(ShownText(arm or ORIGINAL, writer, version, as_seen, narrative(body, headers)))
    items = {}
    for row in snapshot.items:
        names = (item_code(row.number), row.code, row.patient or row.code)
        if headers is None:
            items[row.id] = ItemRecord(*names, synthetic=row.synthetic)
            continue
        known = row.finding is not FractureType.UNKNOWN
        items[row.id] = ItemRecord(
            *names,
            arm=row.arm,
            stratum=row.stratum,
            finding=row.finding.value if known else "",
            truth=row.finding.is_fracture if known else None,
            copied=row.copied,
            synthetic=row.synthetic,
            texts=texts[row.id],
            original=narrative(snapshot.originals.get(row.case_id, ""), headers),
        )
    return items


def _participant_flow(snapshot: Snapshot, raters: Mapping[int, Rater], *, rating: int) -> dict[str, int]:
    people = snapshot.participants
    standings = Counter(map(standing_of, people))
    flow = {
        "Personal links": sum(not each.by_open_link for each in people),
        "Came by the open link": sum(each.by_open_link for each in people),
        "Consented": sum(each.consented_at is not None for each in people),
        "Withdrew, with their answers erased": standings[Standing.WITHDRAWN],
        "Link revoked": standings[Standing.REVOKED],
        "Rated at least one item": rating,
        "Finished": sum(rater.finished for rater in raters.values()),
        "Failed an attention check": sum(rater.checks_failed > 0 for rater in raters.values()),
    }
    return {step: count for step, count in flow.items() if count or step in ("Consented", "Finished")}
