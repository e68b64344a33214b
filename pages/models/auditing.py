"""The confounder audit: starting one, and reading one."""

from functools import partial

import streamlit as st

from core import jobs
from core.audit import kept
from core.audit.case_map import CaseMap
from core.audit.outcome import Audit
from core.audit.verdicts import result_of
from core.documents import Chart
from core.model_folders import usable
from core.prediction.catalogue import load_model, model_names
from core.prediction.choice import usual_model
from core.workspace import open_workspace
from domain.audit import AuditSettings, FeatureSource, Matching, ScoreColumns
from domain.errors import CoxaError
from domain.people import Person
from pages.models.shared import listed, model_list
from pages.session import go_to
from pages.widgets.activity import start_job
from pages.widgets.document import document
from pages.widgets.markup import showing_refusals
from pages.widgets.uploads import for_a_job

FEATURES = {
    FeatureSource.MODEL: "The model's own",
    FeatureSource.INCEPTION: "Inception-v3, as in the paper",
    FeatureSource.RANDOM: "Inception-v3, untrained",
}
MATCHING = {
    Matching.CALIPER: "Within a caliper, on one scanner",
    Matching.PAPER: "The paper's: any nearest control",
}
GROUPS = ("About the patient", "About the hospital's process", "Not known when a film is taken")


def render(person: Person) -> None:
    workspace = open_workspace()
    models, _ = usable(workspace.models, model_names, load_model)
    results = {model.version: (name, result_of(workspace.folder, model)) for name, model in models.items()}
    results |= {key: (result.name, result) for key, result in kept.audited_tables(workspace).items()}
    usual = models.get(usual_model(workspace)) or next(iter(models.values()))
    chosen = st.session_state.audit if st.session_state.get("audit") in results else usual.version
    audit = kept.kept_audit(workspace, chosen)
    model_list(
        "audits.html",
        "audit",
        {
            "save": partial(kept.save_multimodal, workspace),
            "remove": partial(kept.remove_multimodal, workspace),
        },
        results=results,
        chosen=chosen,
        audit=audit,
        is_saved=kept.saved_multimodal(workspace, chosen) is not None,
    )
    if audit:
        _audit(person, audit)


def _audit(person: Person, audit: Audit) -> None:
    if audit.case_map is None:
        document(audit.report)
        return
    figures, places = st.tabs(["Figures", "Map of the cases"], on_change="rerun", key="audit_tab")
    if figures.open:
        with figures:
            document(audit.report)
    else:
        with places:
            _map(person, audit.case_map, synthetic=audit.result.synthetic)


def _map(person: Person, case_map: CaseMap, *, synthetic: bool) -> None:
    variable = st.selectbox("Colour by", list(case_map.colourings))
    hidden = kept.hidden_codes(open_workspace(), person)
    chart = Chart("", lambda: case_map.drawing(variable, hidden))
    picked = st.plotly_chart(
        (chart.marked("Synthetic cases") if synthetic else chart).figure,
        theme=None,
        key="case_map",
        on_select="rerun",
        selection_mode="points",
        config={"displaylogo": False},
    )
    st.caption(
        "Films that look alike to the network lie together."
        + " Click a point to open its case." * bool(case_map.cases)
    )
    if case_map.cases and (points := picked["selection"]["points"]):
        go_to("review", case=points[0]["customdata"])


def form() -> None:
    workspace = open_workspace()
    names, usual = model_names(workspace.models), usual_model(workspace)
    with st.form("audit_model"):
        st.subheader("Audit a model", anchor=False)
        model = st.selectbox("Model", names, index=names.index(usual) if usual in names else 0)
        with st.expander("Or an outside model's scores"):
            table = st.file_uploader("A table with a case a row")
            truth = st.text_input("Column with the truth").strip()
            positive = st.text_input("Its positive value", placeholder="1").strip()
            scores = listed("Columns with scores, separated by commas")
            patient_column = st.text_input("Column with the patient", placeholder="patient_id").strip()
        with st.expander("More settings"):
            features = st.selectbox("Features", list(FEATURES), format_func=FEATURES.__getitem__)
            matching = st.selectbox("Matching", list(MATCHING), format_func=MATCHING.__getitem__)
            st.caption("Your own columns, separated by commas")
            patient, process, later = map(listed, GROUPS)
        if not st.form_submit_button("Audit", type="primary"):
            return
        with showing_refusals("not_started"):
            settings = AuditSettings(features, matching, patient, process, later)
            request: jobs.Request = jobs.AuditRequest(model=model, settings=settings)
            if table:
                if not truth or not scores:
                    raise CoxaError("Name the table's columns with the truth and with the scores.")
                path = for_a_job(table)
                columns = ScoreColumns(truth, scores, positive or None, patient_column or None)
                request = jobs.AuditTableRequest(table=path, columns=columns, settings=settings)
            st.session_state.audit = (
                kept.table_key(workspace, path.name) if table else load_model(workspace.models, model).version
            )
            start_job(request)
