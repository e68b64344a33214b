import pytest

from core.studies.protocol import from_preset
from core.studies.record import ItemRecord, Rater, Rating, ShownText, StudyRecord
from core.studies.results.automatic_scores import AGREES, automatic_scores_section
from core.studies.results.sample import Study

ORIGINAL = "Displaced fracture of the left femoral neck, with shortening of the leg."


def test_scores_are_correlated_with_each_written_texts_mean_rating():
    protocol, rater = from_preset("language-quality"), Rater("R1")
    arm, (liked, disliked, _) = protocol.arms[1].name, (ask.key for ask in protocol.questions[:3])
    ratings = []
    for points in range(1, 8):
        text = " ".join(ORIGINAL.split()[: points + 3])
        shown = [ShownText(arm, "writer", "1", text, text)]
        item = ItemRecord(f"I{points}", f"C{points}", f"P{points}", arm, texts=shown, original=ORIGINAL)
        ratings.append(Rating(rater, item, {liked: points, disliked: 8 - points}))
    record = StudyRecord(protocol, [each.item for each in ratings], [rater], ratings)
    (table,) = automatic_scores_section(Study(record, ratings)).tables
    found = {(row[-3], row[-2]): row[-1] for row in table.rows}
    assert (found[liked, "ROUGE-L"].value, found[disliked, "BLEU-4"].value) == pytest.approx((1, -1))
    assert (found[liked, AGREES].n, found[liked, AGREES].value > 0.8) == (7, True)
