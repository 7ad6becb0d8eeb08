"""While the models catch up, requests that need none go on, and others wait for true answers."""

import pytest
import zmq
from support.service import DEFINITION, Service, connect, receive, rows, send, truth

FIRST = "feed/1/0"
RIGHT, WRONG = ("bad", "good") if truth(FIRST) == "bad" else ("good", "bad")
POOL = [f"pool/1/{row}" for row in range(40)]


@pytest.fixture
def service(riffle):
    with Service(riffle) as service:
        service.call("define", **DEFINITION)
        service.call("configure", learners=["probit", "knn"])
        service.call("put", **rows(1, 30_000, labelled=True))
        service.call("put", **rows(1, len(POOL), feed="pool"))
        yield service


def correction(label):
    return {"op": "label", "labeler": "ann", "ids": [FIRST], "labels": [label]}


def answers_meanwhile(service, slow, before, after):
    """Has one client send the slow request between two skips, and counts the answers that another
    gets after the first skip and before the second."""
    seen = service.call("events", n=0)["last"]
    with connect(zmq.DEALER, service.endpoint("bind")) as socket:
        send(socket, "skip", labeler="ann", ids=[before], tag=1)
        send(socket, **slow, tag=2)
        send(socket, "skip", labeler="ann", ids=[after], tag=3)
        skips = []
        while 2 not in skips:
            events = service.call("events", after=seen)["events"]
            skips.append(sum(event.get("action") == "skip" for event in events))
        replies = [receive(socket) for _ in range(3)]
    assert [(reply["ok"], reply["tag"]) for reply in replies] == [(True, 1), (True, 2), (True, 3)]
    return skips.count(1)


@pytest.mark.parametrize("op", ["label", "report"])
def test_requests_that_need_no_model_go_on(service, op):
    """A server that did the learning in one piece could answer once before it, and once after."""

    def attempt(number):
        slow = correction((WRONG, RIGHT)[number % 2])
        if op == "report":
            service.call(**slow)
            slow = {"op": "report"}
        return answers_meanwhile(service, slow, *POOL[2 * number : 2 * number + 2])

    assert any(attempt(number) >= 5 for number in range(len(POOL) // 2))


def correct_without_waiting(service, socket, label):
    seen = service.call("events", n=0)["last"]
    send(socket, **correction(label))
    while not service.call("events", after=seen)["events"]:
        pass


def test_no_answer_is_stale(service, riffle):
    questions = [{"op": "predict", "ids": POOL}, {"op": "next"}, {"op": "report"}]
    before = [service.call(**question) for question in questions]
    labeler, *others = (connect(zmq.DEALER, service.endpoint("bind")) for _ in range(4))
    correct_without_waiting(service, labeler, WRONG)
    for socket, question in zip(others, questions, strict=True):
        send(socket, **question)
    meanwhile = [receive(socket) for socket in others]
    reply = receive(labeler)
    assert (reply["corrected"], reply["mode"]) == (1, service.call("status")["mode"])
    assert meanwhile == [service.call(**question) for question in questions]
    assert all(old != new for old, new in zip(before, meanwhile, strict=True))
    assert riffle.run("check").returncode == 0


def test_a_server_answers_those_who_wait_before_it_stops(service):
    mode = service.call("status")["mode"]
    labeler = connect(zmq.DEALER, service.endpoint("bind"))
    correct_without_waiting(service, labeler, WRONG)
    service.process.terminate()
    assert receive(labeler)["mode"] == mode
    assert service.process.wait(60) == 0


def test_more_requests_than_may_wait_are_all_answered_in_order(service):
    socket = connect(zmq.DEALER, service.endpoint("bind"), sndhwm=0)
    send(socket, **correction(WRONG), tag=0)
    for tag in range(1, 3000):
        send(socket, "schema", tag=tag)
    assert [receive(socket)["tag"] for _ in range(3000)] == list(range(3000))
