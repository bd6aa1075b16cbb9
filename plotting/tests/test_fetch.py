"""`showerbench fetch`, against a server on the loopback interface."""

import hashlib
import json
import signal
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from programs import PROGRAMS, needs_harness, run
from validators import validator

pytestmark = needs_harness

CONTENT = b"<gdml/>" * 10_000
SHA256 = hashlib.sha256(CONTENT).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        places = {"/moved": "/right", "/loop": "/loop", "/local": "file:///dev/null"}
        self.send_response(302 if self.path in places else 404 if self.path == "/absent" else 200)
        self.send_header("Location", places.get(self.path, ""))
        self.send_header("Content-Length", str(2**31 if self.path == "/huge" else len(CONTENT)))
        self.end_headers()
        if self.path == "/right":
            self.wfile.write(CONTENT)
        elif self.path == "/wrong":
            self.wfile.write(CONTENT.upper())
        elif self.path in ("/short", "/stalls"):
            self.wfile.write(CONTENT[:100])
        if self.path == "/stalls":
            self.server.has_stalled.set()
            self.rfile.read(1)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as started:
        started.asked, started.has_stalled = [], threading.Event()
        threading.Thread(target=started.serve_forever, args=[0.01], daemon=True).start()
        yield started
        started.shutdown()


def add_problem(folder, server, name, path, **changes):
    url = path and f"http://127.0.0.1:{server.server_port}{path}"
    geometry = {"file": f"{name}.gdml", "source": "a drawer", "url": url, "sha256": SHA256}
    problem = {"format": 2, "geometry": geometry | changes, "digest_primaries": 1}
    problem["input"] = {"primaries": {"particle": "e-", "energy": 1, "per_event": 1}}
    (folder / "problems").mkdir(exist_ok=True)
    (folder / f"problems/{name}.json").write_text(json.dumps(problem))
    return problem


def fetch(folder, *options, status=0):
    arguments = ["fetch", "--problems=problems", "--data=data", "--json", *options]
    output = run(folder, "showerbench", *arguments, status=status)
    return {each["file"]: each for each in json.loads(output)["files"]} if output else None


def missing(folder):
    arguments = ["list", "--problems=problems", "--data=data", "--json"]
    problems = json.loads(run(folder, "showerbench", *arguments))["problems"]
    return {each["name"]: each["missing"] for each in problems if each["missing"]}


def test_each_file_is_downloaded_once_and_then_found(tmp_path, server):
    validator("problem").validate(add_problem(tmp_path, server, "a", "/moved"))
    add_problem(tmp_path, server, "a+msc", "/moved", file="a.gdml")
    add_problem(tmp_path, server, "private", None)
    assert fetch(tmp_path, "--dry-run")["a.gdml"]["status"] == "to-fetch"
    assert (server.asked, (tmp_path / "data").exists()) == ([], False)
    for status in ("fetched", "present"):
        assert [each["status"] for each in fetch(tmp_path).values()] == [status, "no-url"]
    assert server.asked == ["/moved", "/right"]
    assert {file.name: file.read_bytes() for file in tmp_path.glob("data/*")} == {"a.gdml": CONTENT}
    assert missing(tmp_path).keys() == {"private"}
    assert "cannot be fetched" in missing(tmp_path)["private"]


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/wrong", f"not {SHA256[:12]}"),
        ("/absent", "404"),
        ("/short", "bytes"),
        ("/loop", "redirects"),
        ("/local", "file"),
        ("/huge", "larger than the limit of 1024 MiB"),
    ],
)
def test_a_failed_or_wrong_download_leaves_nothing_and_stops_no_other(
    tmp_path, server, path, cause
):
    add_problem(tmp_path, server, "a", path)
    add_problem(tmp_path, server, "b", "/right")
    failed = fetch(tmp_path, status=1)["a.gdml"]
    assert failed["status"] == "failed"
    assert cause in failed["message"].split(path)[1]
    assert [file.name for file in (tmp_path / "data").iterdir()] == ["b.gdml"]
    assert "showerbench fetch" in missing(tmp_path)["a"]


def test_a_kill_leaves_nothing(tmp_path, server):
    add_problem(tmp_path, server, "a", "/stalls")
    command = [PROGRAMS / "showerbench", "fetch", "--problems=problems", "--data=data"]
    with subprocess.Popen(command, cwd=tmp_path) as process:
        assert server.has_stalled.wait(60)
        process.send_signal(signal.SIGKILL)
    assert [each.name for each in tmp_path.iterdir()] == ["problems"]


def test_a_file_of_the_users_is_not_replaced(tmp_path, server):
    add_problem(tmp_path, server, "a", "/right")
    (tmp_path / "data").mkdir()
    (tmp_path / "data/a.gdml").write_text("mine")
    assert "move it away" in fetch(tmp_path, status=1)["a.gdml"]["message"]
    assert ((tmp_path / "data/a.gdml").read_text(), server.asked) == ("mine", [])


@pytest.mark.parametrize("changes", [{"file": "../a.gdml"}, {"url": "file:///dev/null"}])
def test_a_problem_reaches_neither_outside_the_folder_nor_local_files(tmp_path, server, changes):
    problem = add_problem(tmp_path, server, "a", "/right", **changes)
    assert not validator("problem").is_valid(problem)
    fetch(tmp_path, status=2)
    assert server.asked == []
