"""Sharing work among the processes that Accelerate or torchrun started, on one host or many.

The first process leads: it alone opens the workspace, and tells the others what to run.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from functools import partial, wraps
from itertools import islice
from typing import Any

ITEMS_A_TURN = 8
PATIENCE = timedelta(hours=12)  # the others wait while the leader works alone

_followers = 0


def together[**Arguments](command: Callable[Arguments, None]) -> Callable[Arguments, None]:
    """The leader runs the command, and the others serve it until it ends."""

    @wraps(command)
    def lead_or_follow(*args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        global _followers
        if "LOCAL_RANK" not in os.environ or os.environ.get("WORLD_SIZE", "1") == "1":
            command(*args, **kwargs)
            return
        from accelerate import PartialState

        from models.runtime import has_accelerator

        state = PartialState(cpu=not has_accelerator(), timeout=PATIENCE)
        if state.is_main_process:
            _followers = state.num_processes - 1
            command(*args, **kwargs)  # if this fails, the launcher stops the others
            _hand_round(None)
        else:
            while task := _hand_round(None):
                task()
        state.destroy_process_group()

    return lead_or_follow


def have_others_run(task: Callable[[], object]) -> None:
    """The caller then runs its own share."""
    if _followers:
        _hand_round(task)


def spread[Item, Result](work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, over all processes. `work` is sent once, however large it is."""
    if not _followers:
        yield from map(work, items)
        return
    _hand_round(partial(_follow, work))
    remaining = iter(items)
    while turn := list(islice(remaining, ITEMS_A_TURN * (_followers + 1))):
        yield from _share(work, _hand_round(turn))
    _hand_round(None)


def _follow[Item, Result](work: Callable[[Item], Result]) -> None:
    while turn := _hand_round(None):
        _share(work, turn)


def _share[Item, Result](work: Callable[[Item], Result], turn: list[Item]) -> list[Result]:
    from accelerate import PartialState
    from accelerate.utils import gather_object

    with PartialState().split_between_processes(turn) as own:
        return list(gather_object([work(item) for item in own]))[: len(turn)]


def _hand_round(value: object) -> Any:
    """The leader's value, in every process."""
    from accelerate.utils import broadcast_object_list

    return broadcast_object_list([value])[0]
