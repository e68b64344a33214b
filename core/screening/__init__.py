"""Finding text that is burned into films, and masking it for good."""

from core.screening.waiting import Screened, count_waiting, screen_waiting

__all__ = ["Screened", "count_waiting", "screen_waiting"]
