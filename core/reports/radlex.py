"""Loading all of RadLex, which users bring themselves: RadLex.owl, or a table such as BioPortal's CSV."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

from core.reports.cues import Concept
from core.reports.lexicon import Lexicon, default_lexicon
from core.tables import column_name, read_table
from core.tables.table import excerpt, line_error
from domain.errors import CoxaError

type Fact = tuple[str, str, str]  # a RadLex id, what is said of it, and the value

_RID = re.compile(r"RID\d+", re.IGNORECASE)
_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_OWL_SUFFIXES = {".owl", ".rdf", ".xml"}
_IDS = ("rid", "class_id", "radlex_id", "id")
_NAMES = ("name", "preferred_label", "preferred_name", "label")
# Releases differ in what they call a column or a property.
_FIELDS = {
    **dict.fromkeys(_NAMES, "name"),
    **dict.fromkeys(("parent_rid", "parent", "parents", "parent_id", "sub_class_of"), "parent"),
    **dict.fromkeys(("synonym", "synonyms", "acronym", "preferred_name_german", "synonym_german"), "synonym"),
    **dict.fromkeys(("obsolete", "deprecated"), "obsolete"),
}


def load_radlex(path: Path, *, encoding: str | None = None) -> Lexicon:
    """Our lexicon, extended with the file's concepts, their synonyms and their parents."""
    facts = _owl_facts(path) if path.suffix.lower() in _OWL_SUFFIXES else _table_facts(path, encoding)
    concepts = list(_concepts(facts))
    if not concepts:
        raise CoxaError(f"{path.name} holds no RadLex concept with both an id, such as RID4650, and a name.")
    return default_lexicon().extended(concepts)


def _concepts(facts: Iterable[Fact]) -> Iterator[Concept]:
    said: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for rid, field, value in facts:
        if value := " ".join(value.split()):
            said[rid][field].append(value)
    for rid, values in said.items():
        # Older releases put the id in the label, and mark a name that nobody translated with "(EN)".
        names = [name for name in values["name"] if not _RID.fullmatch(name)]
        synonyms = [name for name in names[1:] + values["synonym"] if not name.endswith("(EN)")]
        parents = (parent.upper() for value in values["parent"] for parent in _RID.findall(value))
        if names and not any(value.lower() in ("true", "1") for value in values["obsolete"]):
            yield Concept(rid, names[0], rid, tuple(dict.fromkeys(parents)), tuple(dict.fromkeys(synonyms)))


def _table_facts(path: Path, encoding: str | None) -> Iterator[Fact]:
    table = read_table(path, encoding=encoding, expected=(*_IDS, *_FIELDS))
    id_column = next((column for column in _IDS if column in table.columns), _IDS[0])
    table.require(id_column, next((column for column in _NAMES if column in table.columns), _NAMES[0]))
    fields = {column: _FIELDS.get(column.rpartition("org_rid_")[2]) for column in table.columns}
    used = {column: field for column, field in fields.items() if field}
    for row in table.rows:
        identity = row.cells[id_column]
        if not (rid := _RID.search(identity)):
            if "://" in identity:  # BioPortal also lists the ontology's own classes
                continue
            raise line_error(
                table.name, row.line, f"'{excerpt(identity)}' is not a RadLex id such as RID4650"
            )
        for column, field in used.items():
            yield from ((rid[0].upper(), field, value) for value in row.cells[column].split("|"))


def _owl_facts(path: Path) -> Iterator[Fact]:
    fields: dict[str, str | None] = {}
    try:
        with path.open("rb") as file:
            for _, element in ElementTree.iterparse(file):
                identity = element.get(f"{_RDF}about") or element.get(f"{_RDF}ID") or ""
                if not (rid := _RID.search(identity)):
                    continue
                for child in element:
                    if child.tag not in fields:
                        fields[child.tag] = _FIELDS.get(column_name(child.tag.rpartition("}")[2]))
                    if field := fields[child.tag]:
                        is_foreign = field == "name" and not child.get(_LANGUAGE, "en").startswith("en")
                        yield rid[0].upper(), "synonym" if is_foreign else field, _value(child)
                # Only what is inside goes: a class may be nested in the subClassOf that names it.
                del element[:]
    except OSError as error:
        raise CoxaError(f"{path} cannot be read: {(error.strerror or 'unknown cause').lower()}.") from error
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise CoxaError(f"{path.name} is not OWL in RDF/XML, or is incomplete: {error}.") from error


def _value(element: ElementTree.Element) -> str:
    nested = (child.get(f"{_RDF}about") for child in element)
    return element.get(f"{_RDF}resource") or next(filter(None, nested), None) or element.text or ""
