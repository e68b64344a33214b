"""Taking a deleted case out of the files that training, testing and auditing leave in a workspace."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from core.files import write_whole
from core.workspace import Workspace

DELETED = "deleted since"


def forget_traces(workspace: Workspace, code: str) -> None:
    # A generator's test quotes its training reports as a baseline, under other cases' codes.
    for taught in _naming(code, workspace.logs, "reports-*.json"):
        shutil.rmtree(workspace.evaluations / taught.stem.removeprefix("reports-"), ignore_errors=True)
        taught.unlink()
    for case_map in _naming(code, workspace.audits, "*/map.json"):
        case_map.unlink()
    for path in _naming(code, workspace.evaluations, "*/*.json"):
        results = json.loads(path.read_bytes())
        results["cases"] = [each for each in results["cases"] if each["case"] != code]
        results["left_out"][DELETED] = results["left_out"].get(DELETED, 0) + 1
        if results["cases"]:
            write_whole(path, json.dumps(results).encode())
        else:
            path.unlink()


def _naming(code: str, folder: Path, pattern: str) -> Iterator[Path]:
    return (path for path in sorted(folder.glob(pattern)) if f'"{code}"'.encode() in path.read_bytes())
