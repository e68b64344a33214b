"""What every column and value means, taken from the definitions that fill the tables."""

from dataclasses import dataclass

from core.export import Cell, Content, Variable, spss_names
from core.studies.exports.columns import Column, simulated_column
from core.studies.exports.tables import Table, data_tables, spss_table, table_of
from core.studies.record import StudyRecord


@dataclass(frozen=True)
class Entry:
    """A column, or one of its labelled values."""

    table: str
    variable: Variable
    spss_name: str | None
    value: Cell = None

    @property
    def spss_value(self) -> Cell:
        is_coded = self.variable.content is Content.CATEGORY
        if not self.spss_name:
            return None
        return self.variable.codes().get(self.value) if is_coded else self.value

    @property
    def range(self) -> str | None:
        return self.variable.bounds and "{} to {}".format(*self.variable.bounds)


_COLUMNS: list[Column[Entry]] = [
    Column(Variable("table", "The CSV file or sheet"), lambda entry: entry.table),
    Column(
        Variable("column", "The column: one row for itself, then one for each value that has a label"),
        lambda entry: entry.variable.name,
    ),
    Column(Variable("meaning", "What it holds, or the question asked"), lambda entry: entry.variable.meaning),
    Column(Variable("type", "The type of its values"), lambda entry: entry.variable.content),
    Column(Variable("level", "Its level of measurement"), lambda entry: entry.variable.level),
    Column(Variable("range", "The lowest and highest answer allowed"), lambda entry: entry.range),
    Column(Variable("value", "One of its values"), lambda entry: entry.value),
    Column(Variable("label", "What that value means"), lambda entry: entry.variable.labels.get(entry.value)),
    Column(Variable("spss_name", "The column's name in the SPSS file"), lambda entry: entry.spss_name),
    Column(Variable("spss_value", "The value's number in the SPSS file"), lambda entry: entry.spss_value),
]


def with_codebook(record: StudyRecord) -> dict[str, Table]:
    """All of a study's tables, by name."""
    entries: list[Entry] = []  # filled below, since the codebook explains itself too
    tables = [*data_tables(record), table_of("codebook", [*_COLUMNS, simulated_column(record)], entries)]
    in_spss = spss_table(record).variables
    names = spss_names(in_spss)
    for table in tables:
        for variable in table.variables:
            spss_name = names[variable.name] if variable in in_spss else None
            entries += (Entry(table.name, variable, spss_name, value) for value in (None, *variable.labels))
    return {table.name: table for table in tables}
