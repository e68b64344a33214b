"""Finding identities that nobody has pointed out: burned into films, or written in reports."""

from core.screening.waiting import Screened, count_waiting, screen_waiting

__all__ = ["Screened", "count_waiting", "screen_waiting"]
