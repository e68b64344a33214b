"""Validation AUC against time for each recipe: `python -m benchmarks.recipes WORKSPACE [RUN...]`.

The workspace holds FracAtlas. Pin the process to one core, as with `taskset -c 0`: the clock is its
processor time, which is then the wall time of an undisturbed core. Each run replaces its rows in
recipes.csv, and docs/recipes.png is drawn anew.
"""

import argparse
import shutil
import time
from pathlib import Path

import pandas as pd
import plotly.express as px

from core.model_folders import new_name
from core.prediction.training import train_classifier
from core.workspace import Workspace, open_workspace
from domain.recipe import Epoch, Method, Recipe
from tests.serving import chromium
from tests.support import ROOT

RESULTS, PLOT = Path(__file__).with_suffix(".csv"), ROOT / "docs" / "recipes.png"
RUNS = {
    "paalvast": Recipe(Method.PAALVAST, "timm/resnet50.a1_in1k", epochs=12),
    "fast, labels only": Recipe(Method.FAST, boxes=False),
    "fast": Recipe(Method.FAST),
    "partial": Recipe(Method.PARTIAL),
}


def measure(workspace: Workspace, run: str) -> pd.DataFrame:
    shutil.rmtree(workspace.cache, ignore_errors=True)  # extracting the features counts
    start, rows = time.process_time(), []

    def note(epoch: Epoch) -> None:
        rows.append({"run": run, "minutes": (time.process_time() - start) / 60, "auc": epoch.validation_auc})

    model = train_classifier(
        workspace, workspace.models / new_name(workspace.models, None), RUNS[run], on_epoch=note
    )
    print(f"{run}, as {model.name}: test AUC {model.card.figures['AUC']}")
    return pd.DataFrame(rows).round(4)


def draw(results: pd.DataFrame) -> None:
    labels = {
        "minutes": "Minutes on one core, feature extraction included",
        "auc": "Validation AUC",
        "run": "Recipe",
    }
    results = results.sort_values("run", key=lambda runs: runs == "fast", kind="stable")  # over its sequel
    figure = px.line(
        results, "minutes", "auc", color="run", markers=True, labels=labels, template="simple_white"
    )
    figure.update_layout(
        width=760, height=400, margin={"t": 20, "r": 20}, xaxis_rangemode="tozero", yaxis_showgrid=True
    )
    with chromium() as browser:
        page = browser.new_page()
        page.set_content(figure.to_html(config={"staticPlot": True}))
        page.locator(".js-plotly-plot").screenshot(path=PLOT)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.recipes")
    parser.add_argument("workspace", type=Path)
    parser.add_argument("runs", nargs="*", metavar="RUN", help=f"some of: {'; '.join(RUNS)}")
    arguments, results = parser.parse_args(), pd.read_csv(RESULTS)
    for name in arguments.runs:
        results = pd.concat(
            [results[results.run != name], measure(open_workspace(arguments.workspace), name)]
        )
        results.to_csv(RESULTS, index=False)
    draw(results)
