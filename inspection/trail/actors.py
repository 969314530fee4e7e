"""On whose behalf the code is running. Workers act for nobody, so what they work out is not recorded."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

UNRECORDED_COMMANDS = {"serve", "work", "migrate", "restore"}


@dataclass
class Actor:
    via: str
    user: Callable[[], Any] = lambda: None  # asked late: the API knows a token's owner only inside the view
    command: str = ""
    just_added: dict[type, set[Any]] = field(default_factory=dict)


current: ContextVar[Actor | None] = ContextVar("actor", default=None)


@contextmanager
def acting(actor: Actor | None) -> Iterator[None]:
    token = current.set(actor)
    try:
        yield
    finally:
        current.reset(token)


def who() -> str:
    """A username or a command. It is empty for someone who is not signed in."""
    actor = current.get()
    user = actor and actor.user()
    return str(user.get_username()) if user else actor.command if actor else ""


def by_command(name: str) -> AbstractContextManager[None]:
    return acting(None if name in UNRECORDED_COMMANDS else Actor("command", command=name))


def by_link_holder(user: Any) -> AbstractContextManager[None]:
    """For someone who is not signed in, but holds their account's one-time link."""
    return acting(Actor("page", lambda: user))


def unrecorded() -> AbstractContextManager[None]:
    """For the many steps of something that has one entry of its own."""
    return acting(None)
