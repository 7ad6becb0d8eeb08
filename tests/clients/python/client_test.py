"""The Python package against a real server."""

import importlib
import subprocess
import sys
import threading
from datetime import date

import numpy as np
import pandas as pd
import pytest
from support.program import ROOT
from support.service import Service

PACKAGE = ROOT / "clients" / "python"
sys.path.insert(0, str(PACKAGE))
package = importlib.import_module("riffle")


@pytest.fixture
def client(riffle):
    with Service(riffle), package.Client(riffle.folder / ".riffle", labeler="first") as opened:
        yield opened


def stored(client):
    page = client.call("rows", cells=True)
    return page["ids"], page["columns"], page["labels"]


FRAME = pd.DataFrame(
    {"loc": [10, None, 30], "lang": ["c", "py", None], "bugs": [0, 2, None]}, index=["a", "b", "c"]
)
RECORDS = [
    {"id": "a", "loc": np.int32(10), "lang": "c", "bugs": False},
    {"id": "b", "lang": "py", "bugs": np.True_},
    {"id": "c", "loc": 30.0},
]


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (FRAME, {}),
        (FRAME.convert_dtypes(), {}),
        (FRAME.astype({"lang": "category"}).reset_index(), {"ids": "index"}),
        (FRAME.to_dict("list"), {"ids": np.array(["a", "b", "c"])}),
        (FRAME.to_records(), {"ids": "index"}),
        (FRAME.to_numpy(), {"ids": FRAME.index, "columns": ["loc", "lang", "bugs"]}),
        (RECORDS, {"ids": "id"}),
        (iter(RECORDS), {"ids": "id"}),
    ],
)
def test_every_form_of_table_gives_the_same_rows(client, table, options):
    totals = client.feed(table, labels="bugs", size="loc", **options)
    assert {key: n for key, n in totals.items() if n} == {"accepted": 3, "added": 3, "labelled": 2}
    columns = {"loc": [10, None, 30], "lang": ["c", "py", None]}
    assert stored(client) == (["a", "b", "c"], columns, ["good", "bad", None])


def test_a_large_array_arrives_whole_and_feeding_it_again_changes_nothing(client):
    array = np.random.default_rng(1).integers(0, 1000, (9000, 3)).astype(">i4")
    options = {"columns": ["x", "y", "z"], "ids": range(9000)}
    assert client.feed(array, **options)["added"] == 9000
    assert client.feed(array, **options)["changed"] == 0
    ids, columns, _ = stored(client)
    assert ids[-1] == "8999" and np.array_equal(np.array([*columns.values()]).T, array)
    assert len(client.predict(array, columns=options["columns"])["risk"]) == 9000


def test_asking_labelling_predicting_and_ranking(client):
    sizes = {f"m{size}": size for size in range(10, 400, 10)}
    client.feed({"loc": sizes.values()}, ids=sizes, paths=sizes, lines=sizes.values(), size="loc")
    asked = [query["id"] for query in client.ask(12)]
    client.label({id: sizes[id] > 200 for id in asked[:10]})
    client.skip(asked[10])
    client.label({asked[11]: "bad"})
    assert client.undo()[0]["id"] == asked[11]
    assert client.status()["labelled"] == client.report()["rows"] == 10
    assert client.predict({"loc": [5, 900]})["classes"] == ["good", "bad"]
    top = client.next(2)
    assert top[0]["line"] == sizes[top[0]["path"]] > 200
    assert client.predict(ids=top[0]["id"])["risk"] == [pytest.approx(top[0]["risk"])]
    assert client.remove(top[0]["id"]) == 1 and client.next(1)[0]["id"] == top[1]["id"]


def test_mistakes_are_named_and_the_client_goes_on(client):
    client.define(["clean", "buggy"], target="buggy")
    mistakes = [
        ({"x": [1, 2], "y": [1]}, {}, "differ in length"),
        ({"x": [1, 2]}, {"ids": ["a", "a"]}, "the id 'a'"),
        ({"x": [1]}, {"ids": "name"}, "no column 'name'"),
        ({"x": 1}, {}, "a value for each row"),
        (np.zeros((2, 2)), {}, "`columns`"),
        ({"x": [1]}, {"labels": ["bgugy"]}, "bgugy"),
        ({"x": ["12x"]}, {}, "12x"),
    ]
    for table, options, cause in mistakes:
        with pytest.raises((ValueError, TypeError, package.RiffleError), match=cause):
            client.feed(table, **options)
    client.feed({"x": [1]}, ids=["a"], labels=[1])
    assert stored(client) == (["a"], {"x": [1]}, ["buggy"])


def test_rows_are_neither_lost_nor_doubled_when_the_server_is_killed(riffle):
    services = [Service(riffle)]

    def rows():
        for number in range(30_000):
            if number in (9000, 21_000):
                services[-1].kill()
                services.append(Service(riffle))
            yield {"x": number}

    with package.Client(riffle.folder / ".riffle") as client:
        try:
            assert client.feed(rows())["accepted"] == client.status()["rows"] == 30_000
        finally:
            services[-1].kill()


def test_two_senders_of_one_name_and_the_same_rows_lose_none(riffle, client):
    def rows():
        with package.Client(riffle.folder / ".riffle") as other:
            other.feed({"x": np.ones(5000)})
        yield from [{"x": 1}] * 10_000

    client.feed(np.ones((1, 1)), columns=["x"])
    client.feed(rows())
    assert client.status()["rows"] == 15_001


def test_events_come_without_gaps_as_they_happen(riffle, client):
    client.feed({"x": range(9)}, ids=range(9))
    client.label({"0": "good"})

    def label_later():
        with package.Client(riffle.folder / ".riffle", labeler="second") as other:
            other.label({"1": "bad"})

    seen = []
    later = threading.Timer(0.1, label_later)
    for event in client.events(wait=30):
        if not seen:
            later.start()
        seen.append(event["number"])
        if event.get("labeler") == "second":
            break
    later.join()
    seen += [event["number"] for event in client.events(after=seen[-1], wait=0)]
    assert seen == list(range(1, client.status()["last_event"] + 1))


def test_keys_are_admitted_by_role_until_they_are_revoked(riffle):
    riffle.run("key", "add", "parser", "--role", "feed", "-o", "parser.key")
    with Service(riffle, "--bind", "tcp://127.0.0.1:*", "--require-keys") as service:

        def refusal(call, **options):
            with package.Client(service.endpoint("bind"), **options) as client:
                with pytest.raises(package.RiffleError) as raised:
                    call(client)
                return raised.value.code

        key = riffle.folder / "parser.key"
        with package.Client(service.endpoint("bind"), key=key) as client:
            assert client.feed({"x": [1, 2]})["added"] == 2
        assert refusal(package.Client.next, key=key) == "forbidden"
        assert refusal(package.Client.status) == "forbidden"
        riffle.run("key", "revoke", "parser")
        assert refusal(package.Client.status, key=key) == "forbidden"
    with pytest.raises(package.RiffleError, match="not a key file"):
        package.Client(key=riffle.write("other.key", "[]"))


def test_a_server_that_is_away_is_given_up_on(riffle):
    with pytest.raises(package.Away, match="riffle serve"):
        package.Client(f"ipc://{riffle.folder}/nothing", timeout=0.1).status()


def test_a_directory_needs_no_server(riffle):
    with package.Client(riffle.folder / "project", labeler="first") as client:
        with pytest.raises(package.RiffleError, match="no project"):
            client.status()
        assert not (riffle.folder / "project").exists()
        client.feed(FRAME, labels="bugs", size="loc")
        assert riffle.json("status", "--dir", "project")["rows"] == 3
        riffle.run("label", "c", "bad", "--dir", "project")
        assert client.status()["labelled"] == 3
        with pytest.raises(package.RiffleError, match="nobody") as refusal:
            client.label({"nobody": "bad"})
        assert refusal.value.code == "unknown"


def test_a_directory_is_followed_as_its_server_comes_and_goes(riffle):
    with package.Client(riffle.folder / ".riffle") as client:
        client.feed({"loc": [1]}, ids=["a"])
        with Service(riffle):
            client.feed({"loc": [2]}, ids=["b"])
        client.feed({"loc": [3]}, ids=["c"])
        assert client.call("rows")["ids"] == ["a", "b", "c"]


def test_the_example_runs_in_a_deep_folder(riffle, serve):
    riffle.folder /= "deep" * 30
    riffle.folder.mkdir()
    riffle.write("small.py", "x = 1\n")
    riffle.write("large.py", "if x: pass\n" * 50)
    serve()
    example = [sys.executable, PACKAGE / "examples" / "rank_sources.py", "."]
    output = subprocess.check_output(example, cwd=riffle.folder, env={"PYTHONPATH": PACKAGE})
    assert [line.split()[0] for line in output.splitlines()] == [b"large.py", b"small.py"]


def test_forecasts_take_tables_dates_and_series_of_counts(client):
    table = pd.DataFrame({"loc": range(1, 5001)}, index=[f"m{i}" for i in range(5000)])
    client.feed(table[:10], size="loc")
    made = client.forecast("old", table, weights=[2] * 5000, time=date(2020, 1, 1), days=30)
    assert (made["rows"], made["time"]) == (5000, 1577836800000)
    scored = client.outcome("old", pd.Series({"m4999": 3, "m7": 0, "m4000": None}))
    assert (scored["defective"], scored["defects"], scored["size_auc"]) == (1, 6, 1)
    assert client.forecast("now")["rows"] == 10
    assert client.outcome("now", pd.Series(["m1", "m2", "m2"]))["defects"] == 3
    assert (
        client.outcome("now", pd.Series({"m1": True, "m2": None}, dtype="boolean"))["defects"] == 1
    )
    assert client.outcome("now", ["m1", "m99"], skip_unknown=True)["skipped"] == 1
    assert client.withdraw("now") == ["now"]
    assert sum(module["size"] for module in client.next(budget=12)) <= 12
