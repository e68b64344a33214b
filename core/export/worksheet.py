"""An XlsxWriter sheet that makes the XML of each distinct value once, since most cells repeat."""

import io
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from xlsxwriter.worksheet import Worksheet

from core.export.cells import Cell

type Write = Callable[[int, int, Cell], object]  # by one of the sheet's own methods, at a row and a column
_ROW = "\0"  # stands for a row's number; no XML holds it


class ColumnSheet(Worksheet):  # type: ignore[misc]
    """Takes all its cells at once, from `fill`."""

    def fill(self, columns: Sequence[Sequence[Cell]], write_header: Write, write: Write) -> None:
        strings_before, xml = self.str_table.count, []
        for column, (header, *cells) in enumerate(columns):
            # Written in the last row, which gives the sheet its size.
            cell_xml = lru_cache(maxsize=None, typed=True)(partial(self._xml, write, len(cells), column))
            xml.append([self._xml(write_header, 0, column, header), *map(cell_xml, cells)])
        self._rows = [
            f'<row r="{_ROW}">{"".join(row)}</row>'.replace(_ROW, str(number))
            for number, row in enumerate(zip(*xml, strict=True), 1)
        ]
        self.str_table.count = strings_before + sum(row.count(' t="s"') for row in self._rows)

    def _xml(self, write: Write, row: int, column: int, cell: Cell) -> str:
        write(row, column, cell)
        if (stored := self.table[row].pop(column, None)) is None:
            return ""
        self.fh = io.StringIO()
        self._write_cell(row, column, stored)
        return self.fh.getvalue().replace(str(row + 1), _ROW, 1)

    def _write_rows(self) -> None:
        self.fh.writelines(self._rows)
