"""The metrics and the alert rules, as Prometheus's own tool sees them."""

import shutil
import subprocess
import urllib.error
import urllib.request
from pathlib import Path

import pytest
from support.service import DEFINITION, Service, rows

needs_promtool = pytest.mark.skipif(not shutil.which("promtool"), reason="needs promtool")
ODD_NAME = 'a "b" \\ é\n# \x1b[2J'


@pytest.fixture
def service(riffle):
    with Service(riffle, "--metrics", "0") as service:
        service.call("define", **DEFINITION)
        service.call("put", **rows(1, 30, labelled=True))
        service.call("put", **rows(2, 12))
        service.call("put", **rows(1, 1, feed=ODD_NAME))
        assert not service.request("put", feed="feed", seq=3, ids=["secret"] * 2)["ok"]
        yield service


def fetch(address, **headers):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(urllib.request.Request(address, headers=headers), timeout=60) as response:
        return response.read().decode()


def samples(text):
    pairs = (line.rsplit(" ", 1) for line in text.splitlines() if not line.startswith("#"))
    return {name: float(value) for name, value in pairs}


def test_the_command_and_http_give_the_counts_and_no_ids_or_labels(riffle, service):
    for text in (riffle.run("status", "--prometheus").stdout, fetch(service.endpoint("metrics"))):
        values = samples(text)
        assert values["riffle_modules"] == 43 and values["riffle_labelled_modules"] == 30
        assert values['riffle_feed_rows_total{feed="feed"}'] == 42
        assert values['riffle_feed_refusals_total{feed="feed"}'] == 1
        assert values['riffle_feed_gaps_total{feed="feed"}'] == 0
        assert 0 <= values['riffle_feed_age_seconds{feed="feed"}'] < 600
        assert values[f'riffle_mode{{mode="{service.call("status")["mode"]}"}}'] == 1
        assert values["riffle_store_bytes"] >= (riffle.folder / ".riffle/data.mdb").stat().st_size
        assert not any(word in text for word in ("secret", "feed/1", "good", "bad", "\x1b"))


@pytest.mark.parametrize(("path", "host", "code"), [("x", "localhost", 404), ("", "a.test", 403)])
def test_http_gives_nothing_else(service, path, host, code):
    with pytest.raises(urllib.error.HTTPError, match=str(code)):
        fetch(service.endpoint("metrics") + path, Host=host)


@needs_promtool
def test_prometheus_reads_the_metrics_and_has_no_complaint(service):
    text = fetch(service.endpoint("metrics"))
    subprocess.run(["promtool", "check", "metrics"], input=text, text=True, check=True)


@needs_promtool
def test_the_alerts_fire_when_they_should_and_not_before():
    cases = Path(__file__).with_name("alerts_test.yml")
    subprocess.run(["promtool", "test", "rules", cases], check=True)
