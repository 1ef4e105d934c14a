import hashlib
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from debench import DebenchError
from debench.data import CATALOG
from debench.data.download import SourceFile, fetch, source_files

CONTENT = bytes(range(256)) * 1000


class Handler(BaseHTTPRequestHandler):
    """A route lists the answers to successive requests, of which the last is repeated: /429,cut,good."""

    protocol_version = "HTTP/1.1"

    def do_GET(self):
        answers = self.path[1:].split(",")
        answer = answers[min(self.server.requests.count(self.path), len(answers) - 1)]
        self.server.requests.append(self.path)
        self.server.clients.add(self.client_address)
        self.close_connection = answer in ("hang_up", "cut")
        if answer == "hang_up":
            return
        status, _, wait = answer.partition("+")
        body = {"good": CONTENT, "cut": CONTENT[:100_000], "corrupt": CONTENT[::-1]}.get(answer, b"")
        self.send_response(200 if body else int(status))
        self.send_header("Content-Length", str(len(CONTENT) if body else 0))
        if wait:
            self.send_header("Retry-After", wait)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("DEBENCH_CACHE", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("DEBENCH_DATA_MIRROR", raising=False)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.clients, server.waits = [], set(), []
        monkeypatch.setattr(time, "sleep", server.waits.append)
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def source(server, route, name="part/table.gz"):
    url = f"http://127.0.0.1:{server.server_port}/{route}"
    return SourceFile(name, len(CONTENT), hashlib.sha256(CONTENT).hexdigest(), url)


def fetch_from(server, route):
    return fetch("example", [source(server, route)])["part/table.gz"]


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
    [("404", "404"), ("429", "429"), ("cut", "cut short"), ("corrupt", "SHA-256"), ("hang_up", "stopped answering")],
)
def test_failed_download_names_the_cause_and_leaves_nothing(server, tmp_path, route, cause):
    with pytest.raises(DebenchError, match=f"part/table.gz.*{cause}"):
        fetch_from(server, route)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


@pytest.mark.parametrize("route", ["429,good", "500,503,good", "hang_up,good", "cut,cut,good", "cut,502,good"])
def test_passing_fault_is_retried(server, capsys, route):
    assert fetch_from(server, route).read_bytes() == CONTENT
    assert len(server.requests) == len(route.split(","))
    assert "100%" in capsys.readouterr().err.split("\r")[-1]


def test_retry_after_is_honoured_up_to_a_minute(server):
    fetch_from(server, "429+7,503+86400,good")
    assert server.waits == [7, 60]


def test_files_share_a_connection_and_running_again_resumes(server):
    files = [source(server, "good", "first"), source(server, "404,good", "second")]
    with pytest.raises(DebenchError, match="Running again resumes"):
        fetch("example", files)
    assert len(server.clients) == 1
    assert fetch("example", files)["second"].read_bytes() == CONTENT
    assert server.requests == ["/good", "/404,good", "/404,good"]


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
