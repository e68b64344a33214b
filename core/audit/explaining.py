"""The saved multimodal model's reading of a stored prediction."""

from core.audit.facts import facts_of
from core.audit.kept import saved_multimodal
from core.audit.multimodal import Explanation
from core.reading.site import site_reader
from core.workspace import Workspace
from db import Case, Prediction
from domain.errors import CoxaError


def explain(workspace: Workspace, case: Case, prediction: Prediction) -> Explanation | None:
    model = saved_multimodal(workspace, prediction.model_version)
    if model is None or prediction.p_fracture is None or (model.synthetic and not case.synthetic):
        return None
    try:
        reader = site_reader(workspace.folder)
    except CoxaError:  # a fault in the site's headers, which the Labels page names; the review must go on
        return None
    report = case.original.body if case.original else None
    return model.explain(prediction.p_fracture, facts_of(case, report, reader))
