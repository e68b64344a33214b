from playwright.sync_api import expect

from core.prediction.choice import activate, active_generator, active_model
from core.prediction.training import train_classifier
from tests.prediction.support import labelled, reported, tiny_backbone, tiny_recipe
from tests.serving import log_in

TRAINING_MS = 240_000


def test_training_cancelling_resuming_and_using_a_model(page, server, workspace, source, tmp_path):
    labelled(workspace, source, ["none"] * 12 + ["neck"] * 3)
    log_in(page, server, "researcher", "/models")
    expect(page.get_by_text("It never clears a hip.")).to_be_visible()
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_text("there are 3 and 12")).to_be_visible()

    # Some fractures have no mark, so that the model must miss one.
    labelled(workspace, source, ["none", "yes"] * 20, start=100)
    page.get_by_label("Name", exact=True).fill("ours")
    page.get_by_text("More settings").click()
    page.get_by_label("Backbone").fill(str(tiny_backbone(tmp_path / "backbone")))
    page.get_by_label("Input size").fill("96")
    page.get_by_role("button", name="Start").click()
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Resume").click()
    expect(page.get_by_text("Trained ours.")).to_be_visible(timeout=TRAINING_MS)
    expect(page.get_by_role("img", name="Loss in each epoch")).to_contain_text("epoch 10")

    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("row", name="ours").get_by_role("button", name="Use").click()
    expect(page.get_by_role("row", name="ours").first).to_contain_text("In use")
    assert active_model(workspace) == "ours"
    expect(page.locator(".js-plotly-plot").first).to_be_visible()
    page.get_by_role("tab", name="Errors").click()
    with page.context.expect_page() as opened:
        page.locator(".gallery a").first.click()
    opened.value.locator(".pane[data-ready]").wait_for()


def test_training_a_generator_and_reading_its_figures(page, server, workspace, source, tmp_path):
    reported(workspace, source)
    train_classifier(workspace, workspace.models / "ours", tiny_recipe(tmp_path))
    activate(workspace, "ours")
    log_in(page, server, "researcher", "/models")
    page.get_by_text("Report generators").click()
    expect(page.get_by_text("Train on your reports")).to_be_visible()
    page.get_by_label("Epochs").fill("5")
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_text("Tested generator-1 on")).to_be_visible(timeout=TRAINING_MS)
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("row", name="generator-1").get_by_role("button", name="Use").click()
    expect(page.get_by_text("Nearest training report").first).to_be_visible()
    assert active_generator(workspace) == "generator-1"
