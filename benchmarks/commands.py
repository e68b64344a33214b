"""Whole commands as a user waits for them, start-up included."""

import urllib.request
from pathlib import Path

from benchmarks.timing import seconds
from tests.serving import free_port, running
from tests.support import command, coxa


def run(scratch: Path, film: Path) -> None:
    def report(what: str, *arguments: object, repeats: int = 1) -> None:
        print(f"{what}: {seconds(lambda: coxa(*arguments), repeats):.2f} s", flush=True)

    report("coxa --help", "--help", repeats=5)
    report("coxa render", "render", film, scratch / "film.png", repeats=3)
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
