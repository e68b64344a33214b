"""From image files to pixels that are ready to show, store and predict on.

Files come in through `reading`, which is left out here, as stored films need not wait for pydicom to load.
"""

from core.imaging.film import Film

__all__ = ["Film"]
