"""The manual's nginx configuration, as it stands there but for the ports and the certificate."""

import subprocess

from playwright.sync_api import expect

from core.intake import run_import
from tests.serving import LAPTOP, PATIENCE_MS, free_port, running, serving
from tests.support import PASSWORD, ROOT, png, program

NAME = "coxa.localhost"  # which a browser takes for this machine


def test_working_behind_tls(browser, workspace, source, tmp_path):
    run_import(workspace, [png(source / "film.png", 0)])
    port = free_port()
    certificate = ["-subj", f"/CN={NAME}", "-keyout", "coxa.key", "-out", "coxa.crt"]
    subprocess.run([program("openssl"), "req", "-x509", "-nodes", *certificate], cwd=tmp_path, check=True)
    with serving(workspace.folder, "--public-url", url := f"https://{NAME}:{port}") as server:
        site = (ROOT / "docs" / "nginx.conf").read_text()
        for theirs, ours in {
            "listen 443": f"listen 127.0.0.1:{port}",
            ":8501": f":{server.port}",
            "/etc/ssl": tmp_path,
        }.items():
            site = site.replace(theirs, str(ours))
        scratch = "".join(
            f"{kind}_temp_path {tmp_path};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http {{ {scratch}\n{site} }}"
        )
        nginx = [program("nginx", "/usr/sbin/nginx"), "-e", "stderr", "-c", tmp_path / "nginx.conf"]
        with (
            running(nginx, port, tmp_path / "nginx.log"),
            browser.new_context(viewport=LAPTOP, ignore_https_errors=True) as context,
        ):
            context.set_default_timeout(PATIENCE_MS)
            page = context.new_page()
            page.goto(f"{url}/review")
            page.get_by_label("User name").fill("researcher")
            page.get_by_label("Password").fill(PASSWORD)
            page.keyboard.press("Enter")
            page.locator(".pane[data-ready]").wait_for()
            assert [each["secure"] for each in context.cookies() if each["name"].startswith("coxa")] == [True]
            page.goto(f"{url}/users")
            page.get_by_role("button", name="Make a one-time link").click()
            expect(page.get_by_text(f"{url}/join/")).to_be_visible()
