import hashlib
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from debench import DebenchError
from debench.data import CATALOG
from debench.data.download import SourceFile, fetch, source_files

CONTENT = bytes(range(256)) * 1000


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if self.path == "/hang_up":
            return
        if self.path == "/missing":
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write({"/good": CONTENT, "/cut": CONTENT[:100_000], "/corrupt": CONTENT[::-1]}[self.path])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("DEBENCH_CACHE", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("DEBENCH_DATA_MIRROR", raising=False)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = []
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def fetch_from(server, route):
    url = f"http://127.0.0.1:{server.server_port}/{route}"
    file = SourceFile("part/table.gz", len(CONTENT), hashlib.sha256(CONTENT).hexdigest(), url)
    return fetch("example", [file])[file.name]


def test_download_shows_progress_and_happens_once(server, capsys):
    assert fetch_from(server, "good").read_bytes() == CONTENT
    assert "Downloading example: 100%" in capsys.readouterr().err
    fetch_from(server, "good")
    assert server.requests == ["/good"]


def test_damaged_download_is_fetched_again(server):
    fetch_from(server, "good").write_bytes(b"damaged")
    assert fetch_from(server, "good").read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("route", "cause"),
    [("missing", "404"), ("cut", "cut short"), ("corrupt", "SHA-256"), ("hang_up", "stopped answering")],
)
def test_failed_download_names_the_cause_and_leaves_nothing(server, tmp_path, route, cause):
    with pytest.raises(DebenchError, match=f"part/table.gz.*{cause}"):
        fetch_from(server, route)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_mirror_is_checked_and_never_falls_back_on_the_network(server, tmp_path, monkeypatch):
    monkeypatch.setenv("DEBENCH_DATA_MIRROR", str(tmp_path))
    with pytest.raises(DebenchError, match="is missing"):
        fetch_from(server, "good")
    (tmp_path / "part").mkdir()
    (tmp_path / "part/table.gz").write_bytes(CONTENT[:-1])
    with pytest.raises(DebenchError, match="SHA-256"):
        fetch_from(server, "good")
    (tmp_path / "part/table.gz").write_bytes(CONTENT)
    assert fetch_from(server, "good").read_bytes() == CONTENT
    assert server.requests == []


def test_every_dataset_is_bundled_or_in_the_manifest():
    assert all(entry.bundled != bool(source_files(name)) for name, entry in CATALOG.items())
