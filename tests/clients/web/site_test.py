"""What protects the page, tried over plain HTTP."""

import http.client
import json
import os
import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from support.modules import SOURCE, define, holding, project, put


class Visitor:
    def __init__(self, site):
        parts = urlsplit(site.address)
        self.port, self.token = parts.port, parts.query.removeprefix("token=")

    def fetch(self, path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        return response.status, response.read().decode(), response.headers

    def post(self, name, headers=None, **fields):
        return self.fetch(f"/{self.token}/api/{name}", json.dumps(fields), **headers or {})

    def call(self, name, **fields):
        status, text, _ = self.post(name, **fields)
        assert status == 200, text
        return json.loads(text)


def test_it_listens_on_loopback_and_prints_its_address_first(riffle, web):
    site = web()
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[0-9a-f]{32}", site.address)
    port = Visitor(site).port
    assert f" 0100007F:{port:04X} 00000000:0000 0A " in Path("/proc/net/tcp").read_text()
    assert "in use" in riffle.run("web", "--port", port, status=1).stderr
    assert Visitor(web()).token != Visitor(site).token


def test_nothing_is_served_without_the_token(web):
    visitor = Visitor(web())
    status, page, headers = visitor.fetch(f"/?token={visitor.token}")
    assert status == 200
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "//" not in page
    wrong = "0" * 32
    for path in ["/", "/?token=", f"/?token={wrong}", f"/?token={visitor.token}0", "/main.js"]:
        assert visitor.fetch(path)[0] == 403
    for path in ["/api/status", f"/{wrong}/api/status", f"/{visitor.token[:-1]}/api/status"]:
        assert visitor.fetch(path, "{}")[0] == 403


def test_another_host_or_origin_is_refused(serve, web):
    server = project(serve())
    visitor = Visitor(web())
    answer = {"labeler": "first", "answer": {"id": "src/m0.c", "version": 1, "label": "bad"}}
    for headers in [
        {"Host": f"other.example:{visitor.port}"},
        {"Host": "localhost.other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ]:
        assert visitor.post("desk/answer", headers, **answer)[0] == 403
    assert holding(server) == {}
    tunnelled = {"Host": "localhost:9000", "Origin": "http://localhost:9000"}
    assert visitor.post("desk/answer", tunnelled, **answer)[0] == 200


def test_only_the_pages_own_requests_are_passed_on(serve, web):
    server = project(serve())
    visitor = Visitor(web())
    assert visitor.post("configure", repository="/")[0] == 400
    assert visitor.post("status", op="flush")[1] == visitor.post("status")[1]
    for name in ["card", "desk/open", "desk/answer", "desk/undo", "desk/leave", "label"]:
        assert visitor.post(name, labeler=7, id=[], answer=3)[0] == 400
    for body, status in [("[", 400), ("[]", 400), (" " * 100_000, 413), (None, 405)]:
        assert visitor.fetch(f"/{visitor.token}/api/status", body)[0] == status
    assert server.call("schema")["settings"]["repository"] is None


@pytest.fixture
def repository(riffle):
    root = riffle.folder / "repository"
    (root / ".git").mkdir(parents=True)
    for name in ["repository/a.c", "repository/.git/config", "outside.c", "repository2.c"]:
        riffle.write(name, SOURCE)
    riffle.write("repository/binary", b"a\0b")
    (root / "link.c").symlink_to("../outside.c")
    (root / "up").symlink_to("..")
    os.mkfifo(root / "pipe")
    return root


def test_source_is_served_only_for_known_modules_in_the_repository(repository, serve, web):
    server = serve()
    define(server)
    visitor = Visitor(web())
    absolute = [str(repository.parent / name) for name in ("outside.c", "repository2.c")]
    others = [
        "outside.c",
        "../outside.c",
        "link.c",
        "up/outside.c",
        ".git/config",
        "pipe",
        "binary",
    ]
    put(server, ["function", *others, *absolute], paths=["a.c", *others, *absolute])
    assert not visitor.call("card", id="outside.c").get("source")
    server.call("configure", repository=str(repository))
    assert len(visitor.call("card", id="function")["source"]["lines"]) == 200
    for module in others + absolute:
        assert not visitor.call("card", id=module).get("source"), module
    assert visitor.post("card", id="a.c")[0] == 400


def test_stopping_gives_the_pages_leases_back(serve, web):
    server = project(serve())
    site = web()
    Visitor(site).call("desk/open", labeler="first")
    assert server.call("status")["leased"] == 1
    site.stop()
    assert server.call("status")["leased"] == 0


def test_an_answer_from_a_stale_tab_goes_to_the_module_that_it_shows(serve, web):
    server = project(serve())
    visitor = Visitor(web())
    query = visitor.call("desk/open", labeler="first")["query"]
    visitor.call("desk/answer", labeler="first", answer={**query, "label": "good"})
    visitor.call("desk/answer", labeler="first", answer={**query, "label": "bad"})
    assert holding(server) == {query["id"]: ("bad", "first")}


def test_undoing_a_note_leaves_the_label_as_it_was(serve, web):
    server = project(serve())
    visitor = Visitor(web())
    for note in [None, "off by one"]:
        answer = {"id": "src/m0.c", "version": 1, "label": "bad", "note": note}
        visitor.call("desk/answer", labeler="first", answer=answer)
        assert [found["note"] for found in server.call("findings")["findings"]] == [note]
    visitor.call("desk/undo", labeler="first")
    assert [found["note"] for found in server.call("findings")["findings"]] == [None]


def test_an_undo_that_is_sent_again_is_done_once(serve, web):
    server = project(serve())
    visitor = Visitor(web())
    for module in ["src/m0.c", "src/m1.c"]:
        answer = {"id": module, "version": 1, "label": "bad"}
        visitor.call("desk/answer", labeler="first", answer=answer)
    for _ in range(2):
        visitor.call("desk/undo", labeler="first", serial="same")
    assert holding(server) == {"src/m0.c": ("bad", "first")}
    assert server.call("status")["leased"] == 0


def test_bringing_back_skips_leaves_a_later_label_alone(serve, web):
    server = project(serve())
    server.call("skip", labeler="first", ids=["src/m0.c", "src/m1.c"])
    server.call("label", labeler="first", ids=["src/m0.c"], labels=["bad"])
    Visitor(web()).call("desk/unskip", labeler="first")
    assert holding(server) == {"src/m0.c": ("bad", "first")}
    assert server.call("labels", by="first")["skips"] == []
