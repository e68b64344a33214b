from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu import BLEU

from core.stats.similarity import corpus_scores, plain_words, text_scores

TEXT = st.lists(
    st.sampled_from(["geen", "één", "fractuur", "links", "geïnclaveerd"]), min_size=1, max_size=12
)


@given(st.lists(st.tuples(TEXT, TEXT), min_size=1, max_size=4))
def test_the_scores_are_those_of_sacrebleu_and_rouge_score(pairs):
    texts, references = ([" ".join(pair[at]) for pair in pairs] for at in (0, 1))
    ours = corpus_scores(*zip(*pairs, strict=True), patients=list(map(str, range(len(pairs)))))
    for order in (1, 2, 3, 4):
        theirs = BLEU(tokenize="none", smooth_method="none", max_ngram_order=order).corpus_score(
            texts, [references]
        )
        assert ours[f"BLEU-{order}"].value == pytest.approx(theirs.score / 100, abs=1e-9)
    scorer = RougeScorer(["rougeL"], tokenizer=SimpleNamespace(tokenize=str.split))
    theirs = [scorer.score(*pair)["rougeL"].fmeasure for pair in zip(references, texts, strict=True)]
    assert ours["ROUGE-L"].value == pytest.approx(sum(theirs) / len(theirs))


def test_accented_letters_count_however_they_are_encoded():
    assert plain_words("Één geïnclaveerde, Ro\u0308ntgen.") == ["één", "geïnclaveerde", "röntgen"]
    assert text_scores(plain_words("één"), plain_words("ään"))["ROUGE-L"] == 0
