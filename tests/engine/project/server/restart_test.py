"""kill -9 loses nothing that was acknowledged, doubles nothing, and changes no later answer."""

import contextlib
import os
import random
import shutil
import signal
import threading
import time

import zmq
from support.program import Riffle
from support.service import (
    DEFINITION,
    Service,
    connect,
    killed_at,
    receive,
    rows,
    send,
    ticking,
    truth,
)

KILLS = int(os.environ.get("RIFFLE_KILLS", 20))
KILLS_A_PROJECT = 20
ROWS_A_PUT = 20
TICKING_ROWS = 2000


def dialogue():
    """Yields requests, is sent their replies, and returns all that a user would have seen."""
    yield "define", DEFINITION
    yield "configure", {"era": 3, "seed": 7}
    seen = []
    for turn in range(40):
        if turn % 10 == 0:
            yield "put", rows(1 + turn // 10, 100, labelled=turn == 10)
        labeler = ("first", "second")[turn % 2]
        queries = (yield "ask", {"labeler": labeler, "n": 3})["queries"]
        seen.append([(query["id"], query["audit"], query["why"]) for query in queries])
        ids = [query["id"] for query in queries]
        yield "label", {"labeler": labeler, "ids": ids[:2], "labels": list(map(truth, ids[:2]))}
        if turn % 3 == 0:
            yield "skip", {"labeler": labeler, "ids": ids[2:]}
        if turn % 7 == 0:
            yield "label", {"labeler": labeler, "ids": ids[:1], "labels": ["bad"]}
    return seen, (yield "report", {}), (yield "next", {"n": 20})


def hold_dialogue(riffle, kill_chance):
    chance = random.Random(1)
    steps, reply, kills = dialogue(), None, 0
    with contextlib.ExitStack() as services:
        service = services.enter_context(Service(riffle))
        while True:
            try:
                op, fields = steps.send(reply)
            except StopIteration as end:
                return end.value, kills
            if chance.random() < kill_chance:
                # Before, during or after the request: the client cannot tell, and resends.
                send(service.socket, op, **fields)
                time.sleep(chance.random() / 500)
                service.kill()
                service.socket.close()
                service, kills = services.enter_context(Service(riffle)), kills + 1
            reply = service.call(op, **fields)


def test_a_killed_server_gives_the_queries_and_scores_of_one_that_never_stopped(riffle, tmp_path):
    (tmp_path / "unbroken").mkdir()
    unbroken, _ = hold_dialogue(Riffle(tmp_path / "unbroken"), 0)
    broken, kills = hold_dialogue(riffle, 0.25)
    assert kills > 15 and unbroken[1]["tested"] > 150
    assert broken == unbroken


def kill_on_sight(process, path):
    while process.poll() is None and not path.exists():
        time.sleep(0.0005)
    process.kill()


class Load:
    """Feeds with many puts in flight, and labelers, who remember what was acknowledged. One feed
    keeps changing its modules, so that the store is compacted again and again."""

    def __init__(self):
        self.acknowledged = {"named": 0, "nameless": 0, "ticking": 0}
        self.labels = {}

    def put(self, socket, feed, seq):
        fields = ticking(seq, TICKING_ROWS) if feed == "ticking" else rows(seq, ROWS_A_PUT, feed)
        # Rows without ids are each new, so a put that was applied twice would show.
        ids = None if feed == "nameless" else fields["ids"]
        send(socket, "put", **{**fields, "ids": ids}, tag=[feed, seq])

    def take(self, socket, reply):
        assert reply["ok"], reply
        kind, detail = reply["tag"]
        if kind in self.acknowledged:
            assert detail == self.acknowledged[kind] + 1
            self.acknowledged[kind] = detail
            self.put(socket, kind, detail + 4)
        elif kind == "ask" and reply["queries"]:
            module = reply["queries"][0]["id"]
            version = reply["queries"][0]["version"]
            assert f"{module}@{version}" not in self.labels
            answer = {"labeler": detail, "ids": [module], "labels": [truth(module)]}
            send(socket, "label", **answer, tag=[f"{module}@{version}", detail])
        else:
            if kind != "ask":
                self.labels[kind] = truth(kind.split("@")[0])
            send(socket, "ask", labeler=detail, tag=["ask", detail])

    def run_until_dead(self, service, chance, draft):
        """The kill comes a random while after a random number of replies, or in half of the runs
        as soon as a compaction has begun to write its `draft`."""
        killer = threading.Timer(chance.random() / 200, service.process.kill)
        countdown = chance.randrange(1, 60)
        if chance.random() < 0.5:
            countdown = 600
            threading.Thread(target=kill_on_sight, args=(service.process, draft)).start()
        with connect(zmq.DEALER, service.endpoint("bind")) as socket:
            for feed, last in self.acknowledged.items():
                for seq in range(last + 1, last + 5):
                    self.put(socket, feed, seq)
            for labeler in ("first", "second", "third", "fourth"):
                send(socket, "ask", labeler=labeler, tag=["ask", labeler])
            while socket.poll(5) or service.process.poll() is None:
                if socket.poll(0):
                    self.take(socket, receive(socket))
                    if (countdown := countdown - 1) == 0:
                        killer.start()
        assert service.process.returncode == -signal.SIGKILL

    def verify(self, service):
        status = service.call("status")
        stored = {feed: counts["next_seq"] - 1 for feed, counts in status["feeds"].items()}
        assert all(stored.get(feed, 0) >= last for feed, last in self.acknowledged.items())
        ticks = stored.pop("ticking", 0)
        assert status["rows"] == ROWS_A_PUT * sum(stored.values()) + TICKING_ROWS * (ticks > 0)
        assert not ticks or service.call("module", id="ticking/0")["version"] == ticks
        labels = service.call("labels", n=10_000)["labels"]
        held = {f"{label['id']}@{label['version']}": label["label"] for label in labels}
        assert len(held) == len(labels) == service.call("report")["rows"]
        assert self.labels.items() <= held.items()


def test_kills_under_load_lose_and_double_nothing(riffle):
    chance = random.Random(2)
    draft = riffle.folder / ".riffle/data.mdb.new"
    puts = labels = interrupted = 0
    for _ in range(0, KILLS, KILLS_A_PROJECT):
        shutil.rmtree(riffle.folder / ".riffle", ignore_errors=True)
        load = Load()
        for kill in range(KILLS_A_PROJECT + 1):
            with Service(riffle) as service:
                service.call("define", **DEFINITION)
                load.verify(service)
                if kill < KILLS_A_PROJECT:
                    draft.unlink(missing_ok=True)
                    load.run_until_dead(service, chance, draft)
                    interrupted += draft.exists()
        riffle.run("check")
        puts, labels = puts + sum(load.acknowledged.values()), labels + len(load.labels)
    print(f"{KILLS} kills, {interrupted} while compacting; {puts} puts and {labels} labels")
    assert puts and labels


def test_a_command_that_is_killed_at_any_write_leaves_a_project_that_works(riffle):
    table = riffle.write(
        "rows.csv", "name,loc,bug\n" + "".join(f"m{i},{i},{i % 2}\n" for i in range(30))
    )
    for call in ("pwrite64", "fdatasync", "rename"):
        for moment in range(1, 100):
            shutil.rmtree(riffle.folder / ".riffle", ignore_errors=True)
            if not killed_at(riffle, call, moment, "feed", table):
                break
            riffle.run("feed", table)
            assert riffle.json("status")["rows"] == 30
        assert moment > 1
