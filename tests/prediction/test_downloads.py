"""Fetching a backbone from a stand-in for the hub, on this machine."""

import hashlib
import json
import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from tests.support import ROOT

COMMIT = "a" * 40
FILES = {"config.json": b"{}", "model.safetensors": b"weights"}


def blob_id(content):
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()


class Hub(BaseHTTPRequestHandler):
    """It speaks HTTP/1.0, so each request needs a new connection."""

    def do_HEAD(self):
        listed = [
            {"type": "file", "path": name, "size": len(content), "oid": blob_id(content)}
            for name, content in FILES.items()
        ]
        about = listed if "/tree/" in self.path else {"id": "site/backbone", "sha": COMMIT}
        self.body = FILES.get(self.path.rpartition("/")[2]) or json.dumps(about).encode()
        self.send_response(200)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", blob_id(self.body))
        self.send_header("Content-Length", len(self.body))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.body)


@pytest.mark.parametrize("seconds", ["10", "1000000000"])
def test_a_backbone_is_downloaded_however_long_the_site_would_wait(tmp_path, seconds):
    fetch = "from models.backbone import Backbone; print(Backbone.named('site/backbone', 448).sha256)"
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        Thread(target=hub.serve_forever, daemon=True).start()
        settings = {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HUB_CACHE": str(tmp_path),
            "HF_HUB_ETAG_TIMEOUT": seconds,
            "COXA_BACKBONES": "",
        }
        result = subprocess.run(
            [sys.executable, "-c", fetch], cwd=ROOT, env=os.environ | settings, capture_output=True, text=True
        )
        hub.shutdown()
    assert result.stdout.strip() == hashlib.sha256(b"weights").hexdigest(), result.stderr
