import pytest
from support.service import Service, learned_project


def cut_in_half(content):
    return content[: len(content) // 2]


def change_the_middle(content):
    middle = len(content) // 2
    return content[:middle] + b"\x55" * 8192 + content[middle + 8192 :]


DAMAGES = [cut_in_half, change_the_middle, lambda _: b"", lambda content: b"x" * len(content)]


def damage_file(riffle, name, damage):
    file = riffle.folder / ".riffle" / name
    file.write_bytes(damaged := damage(file.read_bytes()))
    return file, damaged


def test_a_sound_project_passes_even_while_it_is_served(riffle):
    learned_project(riffle)
    with Service(riffle):
        assert riffle.json("check").items() >= {"format": 2, "snapshot": "matches"}.items()


def test_damaged_records_get_a_clear_message_and_are_left_as_they_are(riffle):
    learned_project(riffle, 3000)
    sound = (riffle.folder / ".riffle/data.mdb").read_bytes()
    for damage in DAMAGES:
        riffle.write(".riffle/data.mdb", sound)
        file, damaged = damage_file(riffle, "data.mdb", damage)
        for command in ("check", "status", "ask", "serve"):
            refusal = riffle.json(command, status=1)
            assert refusal["error"] == "damaged" and "data.mdb is damaged" in refusal["message"]
        assert file.read_bytes() == damaged


@pytest.mark.parametrize("by_check", [False, True])
def test_a_bad_snapshot_is_rebuilt(riffle, by_check):
    report = learned_project(riffle)
    for damage in DAMAGES:
        damage_file(riffle, "snapshot.mdb", damage)
        if by_check:
            assert riffle.json("check")["snapshot"] == "rebuilt"
        else:
            assert riffle.json("report") == report
        assert riffle.json("check")["snapshot"] == "matches"


def test_a_server_outlives_the_truncation_of_its_store(riffle):
    report = learned_project(riffle, 30)
    sound = (riffle.folder / ".riffle/data.mdb").read_bytes()
    with Service(riffle) as service:
        riffle.write(".riffle/data.mdb", b"")
        assert service.request("ask", labeler="first")["error"] == "damaged"
        riffle.write(".riffle/data.mdb", sound)
        assert service.call("report") == report
