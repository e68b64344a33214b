import numpy as np

from core.audit.cases import sample_from_workspace
from core.audit.variables import Group
from core.prediction.catalogue import DEMO, STARTER, load_model
from domain.audit import AuditSettings, AuditVerdict
from models.inception import inception_features
from tests.audit.support import with_a_scanner_model
from tests.in_process import run, run_json
from tests.support import noise


def test_auditing_a_model_that_learnt_the_scanner(workspace, source, tmp_path):
    model, there = with_a_scanner_model(workspace, source, tmp_path), ("-w", workspace.folder)
    predicting = ("predict", source / "0.png", "--model", "ours", *there)
    assert "audit: not audited" in run(*predicting)

    sample = sample_from_workspace(workspace, model, AuditSettings())
    assert {each.name: each.group for each in sample.variables} == {
        "pain": Group.PATIENT,
        "fall": Group.PATIENT,
        "scanner": Group.PROCESS,
        "operated": Group.UNSORTED,
    }
    assert (sample.columns["fall"] != sample.columns["pain"]).all()
    assert not set(sample.patient[sample.tested]) & set(sample.patient[~sample.tested])

    records = run_json("audit", "ours", *there)
    (verdict,) = (each["verdict"] for each in records if each["table"] == "Verdict")
    assert AuditVerdict(verdict).is_flag
    audited = load_model(workspace.models, "ours")
    assert (audited.card.audit.verdict, audited.version) == (verdict, model.version)
    assert verdict.capitalize() in (workspace.models / "ours" / "README.md").read_text()
    assert sample.cases[0] not in (workspace.models / "ours" / "audit.html").read_text()
    assert run_json(*predicting)[0]["audit"] == verdict


def test_the_shipped_cards_carry_their_own_audits(tmp_path):
    for name, data in ((STARTER, "FracAtlas"), (DEMO, "synthetic cases")):
        model = load_model(tmp_path, name)
        assert model.card.audit.version == model.version
        assert data in str(model.card.audit)


def test_an_untrained_inception_tells_pictures_apart_but_not_their_brightness():
    picture, other = (noise(seed, (299, 299), 100).astype(np.uint8) for seed in (0, 1))
    other[:150] //= 4
    plain, brighter, different = (
        inception_features(each, pretrained=False) for each in (picture, picture + 50, other)
    )
    assert plain.shape == (2048,)
    assert np.linalg.norm(plain - brighter) < np.linalg.norm(plain - different) / 3
