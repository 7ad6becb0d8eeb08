"""A project's columns and classes, extended to fit the rows that are fed."""

from typing import Any

from riffle.channel import Channel
from riffle.replies import Message
from riffle.tables import Columns, Values, as_list, is_missing, type_of


class Schema:
    def __init__(self, channel: Channel, creates: bool = False) -> None:
        self.channel = channel
        self.adopt(channel.call("define" if creates else "schema"))

    def adopt(self, reply: Message) -> None:
        self.types: dict[str, str] = {column["name"]: column["type"] for column in reply["columns"]}
        self.goal: Message = reply["goal"]
        self.size: str | None = reply.get("size")

    def fit_columns(self, columns: Columns, extractor: str | None, size: str | None) -> Columns:
        """Defines the new columns, and returns those to send: one with no cell yet is held back."""
        found = {name: type_of(cells) for name, cells in columns.items() if name not in self.types}
        new = [
            {"name": name, "type": type_name} | ({"extractor": extractor} if extractor else {})
            for name, type_name in found.items()
            if type_name
        ]
        if new or size not in (None, self.size):
            self.adopt(self.channel.call("define", columns=new, size=size))
        return {name: cells for name, cells in columns.items() if name in self.types}

    def class_names(self, labels: Values) -> list[str | None]:
        """Counts and booleans become the target if above 0, and else the other class."""
        cells = as_list(labels)
        distinct = [cell for cell in set(cells) if not is_missing(cell)]
        names: dict[Any, str] = {cell: self.class_name(cell) for cell in distinct}
        return list(map(names.get, cells))

    def class_name(self, label: Any) -> str:
        if isinstance(label, str):
            return label
        target: str = self.goal["target"]
        others: list[str] = [name for name in self.goal["classes"] if name != target]
        if len(others) != 1 or label < 0:
            raise ValueError(f"{label!r} is no class; they are {', '.join(self.goal['classes'])}")
        return target if label > 0 else others[0]
