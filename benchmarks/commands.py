"""Whole commands as a user waits for them, start-up included."""

import urllib.request
from pathlib import Path

from benchmarks.inputs import synthetic_films
from benchmarks.timing import seconds
from tests.serving import free_port, running
from tests.support import command, coxa, table

TABLE_ROWS = (1_000, 10_000)


def run(scratch: Path, film: Path) -> None:
    def report(what: str, *arguments: object, repeats: int = 1) -> None:
        print(f"{what}: {seconds(lambda: coxa(*arguments), repeats):.2f} s", flush=True)

    report("coxa --help", "--help", repeats=5)
    report("coxa render", "render", film, scratch / "film.png", repeats=3)
    (scratch / "films").mkdir()
    films = synthetic_films(scratch / "films", 100)
    for again in ("", " again"):
        report(
            f"coxa import, {len(films)} films{again}", "import", scratch / "films", "-w", scratch / "imported"
        )
    for count in TABLE_ROWS:
        rows = ([f"A{number}", number // 2, "Geen fractuur. " * 20, "none", 80] for number in range(count))
        path = table(scratch / "table.csv", ["accession", "patient_id", "report", "fracture", "age"], *rows)
        report(f"coxa import, {count:,} rows", "import", "--table", path, "-w", scratch / str(count))
        report(f"coxa cases, {count:,} cases", "cases", "--json", "-w", scratch / str(count))
    for start in ("first start", "restart"):
        print(
            f"coxa demo until its login page answers, {start}: {seconds(lambda: _start_demo(scratch)):.1f} s"
        )


def _start_demo(scratch: Path) -> None:
    port = free_port()
    with running(
        command("demo", "-w", scratch / "demo", "--port", port), port, scratch / "demo.log"
    ) as server:
        urllib.request.urlopen(f"{server.url}/login").close()
