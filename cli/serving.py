import os
import socket
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from typer import Argument, Option, Typer

from cli.options import WorkspaceOption
from cli.output import progress_display, remark
from core import site
from domain.errors import CoxaError
from domain.findings import Language

APP = Path(__file__).parents[1] / "app.py"
# The people at the pages come first. Yet they wait while a worker writes, so it must not be starved.
WORKERS_NICENESS = 10

app = Typer()
PortOption = Annotated[int, Option(min=1, max=65535, help="The port to listen on.")]


@app.command()
def demo(
    workspace: WorkspaceOption = None,
    serving: Annotated[
        bool, Option("--serve/--no-serve", help="Serve the workspace once it is filled.")
    ] = True,
    port: PortOption = site.DEFAULT_PORT,
    cases: Annotated[int, Option(min=1, help="How many synthetic cases.")] = 60,
    language: Annotated[Language, Option(help="The language of the reports.")] = Language.ENGLISH,
    scanner_link: Annotated[
        float, Option(min=0, max=1, help="How far the scanner gives the fracture away.")
    ] = 0.0,
) -> None:
    """Fill a demo workspace with synthetic cases, predict them and serve it."""
    from core.demo.setup import prepare_demo
    from core.demo.studies import demo_study_link
    from core.workspace import open_workspace

    opened = open_workspace(site.workspace_folder(workspace, default="demo"))
    with progress_display() as progress:
        prepare_demo(opened, cases=cases, language=language, scanner_link=scanner_link, progress=progress)
    remark(f"The demo is ready in {opened.folder}")
    if link := demo_study_link(opened):
        remark(f"Take part in its open study, without an account: {site.base_url(port=port)}{link}")
    if serving:
        serve(opened.folder, port)


@app.command()
def serve(
    workspace: WorkspaceOption = None,
    port: PortOption = site.DEFAULT_PORT,
    host: Annotated[
        str, Option(help="The address to listen on. The default serves this machine only.")
    ] = "127.0.0.1",
    public_url: Annotated[
        str | None, Option(envvar=site.PUBLIC_URL, help="Where people reach it, behind a proxy: https://name")
    ] = None,
) -> None:
    """Serve a workspace."""
    from core.workspace import open_workspace

    os.environ[site.WORKSPACE] = str(open_workspace(workspace).folder)
    if public_url:
        parts = urlsplit(public_url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/"):
            raise CoxaError("The public URL must be a scheme and a host, without a path: https://name.")
        os.environ[site.PUBLIC_URL] = public_url
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise CoxaError(
            f"Coxa cannot listen on {host}, port {port}; choose another with --port or --host."
        ) from error
    if host not in site.LOOPBACK:
        remark("Other machines can reach this server; put a proxy with TLS in front of it.")

    from streamlit.web import cli

    cli.main(["run", str(APP), f"--server.address={host}", f"--server.port={port}"], prog_name="streamlit")


@app.command(hidden=True)
def work(lane: Annotated[str, Argument()], workspace: WorkspaceOption = None) -> None:
    """Run the queued jobs. The server starts this by itself."""
    # Before any import: Linux lowers only the calling thread and those that it starts later, such as NumPy's.
    if hasattr(os, "nice"):
        os.nice(max(0, WORKERS_NICENESS - os.nice(0)))  # a worker that another started is low already

    from core.worker import work_through_queue
    from core.workspace import open_workspace

    work_through_queue(open_workspace(workspace), lane)
