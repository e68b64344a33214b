"""A model's or a generator's test results, kept so that figures and comparisons need no network to run."""

from core.evaluation.scores import OWN_TEST_SET, Scores
from core.evaluation.written import Written
from core.workspace import Workspace


def kept_results[Results: (Scores, Written)](
    workspace: Workspace, kind: type[Results], version: str, **names: str
) -> dict[str, Results]:
    """By test set, the workspace's own first. `names` replace those stored, as a folder may be renamed."""
    found = (
        kind.model_validate_json(path.read_bytes())
        for path in (workspace.evaluations / version).glob("*.json")
    )
    in_order = sorted(found, key=lambda each: (each.outside or "", each.test_set != OWN_TEST_SET))
    return {each.test_set: each.model_copy(update=names) for each in in_order}
