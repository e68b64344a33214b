"""Where films come from: disks, archives, discs, a PACS or a publisher. Nothing is unpacked to disk."""

from core.intake.sources.finding import find_sources
from core.intake.sources.source import Expected, Source, SourceLostError

__all__ = ["Expected", "Source", "SourceLostError", "find_sources"]
