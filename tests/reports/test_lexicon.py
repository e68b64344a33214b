import pytest

from core.reports.lexicon import default_lexicon, listed_phrases
from core.reports.radlex import load_radlex
from core.reports.reader import Reader, read_report
from core.tables import read_table
from domain.errors import CoxaError

# Made-up concepts, in the layouts of RadLex's releases.
OWL = """<?xml version="1.0"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#"
    xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#" xmlns:RID="http://radlex.org/RID/">
  <owl:Class rdf:about="http://radlex.org/RID/RID900001"><rdfs:label>blemish</rdfs:label></owl:Class>
  <owl:Class rdf:about="http://radlex.org/RID/RID900002">
    <rdfs:subClassOf rdf:resource="http://radlex.org/RID/RID900001"/>
    <rdfs:subClassOf>
      <owl:Restriction><owl:someValuesFrom rdf:resource="#RID4650"/></owl:Restriction>
    </rdfs:subClassOf>
    <rdfs:label xml:lang="de">Grünfleck</rdfs:label><rdfs:label xml:lang="en">RID900002</rdfs:label>
  </owl:Class>
  <rdf:Description rdf:about="http://radlex.org/RID/RID900002">
    <RID:Preferred_name xml:lang="en">green spot</RID:Preferred_name><RID:Synonym>verdant patch</RID:Synonym>
  </rdf:Description>
  <owl:Class rdf:about="#RID4650">
    <rdfs:label>fracture</rdfs:label><rdfs:subClassOf><owl:Class rdf:about="#RID900001"/></rdfs:subClassOf>
  </owl:Class>
</rdf:RDF>"""
BIOPORTAL = """Class ID,Preferred Label,Synonyms,Obsolete,Parents,http://radlex.org/RID/Preferred_name_German
http://radlex.org/RID/RID900001,blemish,,false,http://www.w3.org/2002/07/owl#Thing,
http://radlex.org/RID/RID900002,green spot,lime dot|verdant patch,false,http://radlex.org/RID/RID900001,Grünfleck
http://radlex.org/RID/RID900003,verdant,,true,,
http://radlex.org/RID/RID4650,fracture,,false,http://radlex.org/RID/RID900001,
"""
PLAIN = "rid;name;parent_rid;synonyms\nRID900001;blemish;;\n"
PLAIN += "RID900002;green spot;RID900001;verdant patch|Grünfleck\n"
PLAIN += "RID4650;fracture;RID900001;\n"


@pytest.mark.parametrize(("name", "content"), [("a.owl", OWL), ("a.csv", BIOPORTAL), ("a.csv", PLAIN)])
def test_radlex_brings_names_synonyms_and_parents(tmp_path, name, content):
    (tmp_path / name).write_text(content, encoding="utf-8")
    lexicon = load_radlex(tmp_path / name)
    mentions = (
        Reader(lexicon=lexicon).read("No green spots. Possible verdant patch. Gruenfleck. Fracture.").mentions
    )
    assert [(each.radlex_id, each.name, each.status) for each in mentions] == [
        ("RID900002", "green spot", "negated"),
        ("RID900002", "green spot", "speculated"),
        ("RID900002", "green spot", "affirmed"),
        ("RID4650", "fracture", "affirmed"),
    ]
    assert [each.name for each in lexicon.ancestors("RID900002")] == ["blemish"]
    assert [each.name for each in lexicon.ancestors("stress_fracture")] == ["fracture", "blemish"]
    assert read_report("Green spot.").mentions == ()


def test_parents_in_a_circle_end(tmp_path):
    (tmp_path / "a.csv").write_text("rid,name,parent_rid\nRID1,one,RID2\nRID2,two,RID1\n")
    assert [each.id for each in load_radlex(tmp_path / "a.csv").ancestors("RID1")] == ["RID2"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.owl", OWL[:-30], "or is incomplete"),
        ("a.owl", "<html/>", "holds no RadLex concept"),
        ("a.csv", "rid,colour\nRID1,red\n", "no column 'name'"),
        ("a.csv", "rid,name\nRID1,one\n17,two\n", "line 3: '17' is not a RadLex id"),
        ("absent.owl", None, "cannot be read"),
    ],
)
def test_a_faulty_file_is_explained(tmp_path, name, content, message):
    if content:
        (tmp_path / name).write_text(content, encoding="utf-8")
    with pytest.raises(CoxaError, match=message):
        load_radlex(tmp_path / name)


def test_no_phrase_has_two_meanings_in_one_language():
    # Skipped words make this easy to do unseen: "not appreciable" would be a second "not".
    splitter, meanings = default_lexicon().splitter, {}
    for cue, language, phrase in listed_phrases():
        keys = tuple(splitter.keys(phrase))
        assert keys, phrase
        assert meanings.setdefault((language, keys), cue) == cue, phrase


def test_our_parents_exist():
    concepts = default_lexicon().concepts
    assert {parent for concept in concepts.values() for parent in concept.parents} <= set(concepts)


def test_the_ids_that_we_cite_name_the_same_thing_in_radlex(shared):
    table = read_table(shared / "radlex" / "radlex_2017_rid_name_parent.csv")
    names = {row.cells["rid"]: row.cells["name"] for row in table.rows}
    for concept in default_lexicon().concepts.values():
        if concept.radlex_id:
            assert set(concept.name.replace("femoral", "femur femoral").split()) & set(
                names[concept.radlex_id].split()
            )
