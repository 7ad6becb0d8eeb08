"""What the server answers. docs/protocol.md gives the meaning of each field."""

from typing import Any, TypedDict

Message = dict[str, Any]


class RiffleError(Exception):
    """A refusal. `code` is the protocol's, such as "unknown" or "forbidden"."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class Away(RiffleError):
    """No reply came in time. The request may or may not have been applied."""


def checked(reply: Message) -> Message:
    if not reply["ok"]:
        raise RiffleError(reply["error"], reply["message"])
    return reply


class Totals(TypedDict):
    accepted: int
    added: int
    changed: int
    labelled: int
    overruled: int
    outdated: int
    carried: int


class Query(TypedDict):
    id: str
    version: int
    audit: bool
    why: str
    path: str | None
    line: int | None
    expires: int


class Module(TypedDict):
    id: str
    version: int
    risk: float | None
    size: float | None
    density: float | None
    why: str
    path: str | None
    line: int | None


class Prediction(TypedDict):
    classes: list[str | None]
    risk: list[float | None]
