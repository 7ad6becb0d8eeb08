"""Asking and ranking, as a user of the command meets them."""

import math


def test_L6_asking_and_ranking_go_on_after_ten_labels_of_one_class(riffle):
    riffle.write("m.csv", "name,loc\n" + "".join(f"m{n},{n * n}\n" for n in range(1, 41)))
    riffle.run("feed", "m.csv")
    for query in riffle.json("ask", "-n", 10)["queries"]:
        riffle.run("label", query["id"], "good")
    assert len(riffle.json("ask", "-n", 3)["queries"]) == 3
    ranking = riffle.json("next", "-n", 30)
    assert ranking["mode"] == "commissioning"
    assert all(0 < module["risk"] < 0.5 for module in ranking["modules"])


def test_A9_density_is_not_led_by_modules_with_nothing_to_read(riffle, data):
    riffle.run("feed", data / "camel-1.6.csv", "--unlabelled")
    modules = riffle.json("next", "--by", "density", "-n", 965)["modules"]
    assert all(math.isfinite(module["risk"]) for module in modules)
    assert [module["size"] for module in modules[-20:]] == [0] * 20
    assert min(module["size"] for module in modules[:10]) > 1
