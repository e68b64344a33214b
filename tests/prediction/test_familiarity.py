import numpy as np
import pytest

from models.familiarity import Familiarity


@pytest.mark.parametrize(("films", "strays"), [(14, 0), (60, 2), (1000, 30)])
def test_unseen_films_are_accepted_and_strays_in_the_archive_stay_refused(films, strays):
    random = np.random.default_rng(films)
    mixing = random.normal(size=(20, 64))

    def drawn(count, strays=0):
        summaries = random.normal(size=(count, 20)) @ mixing + random.normal(size=(count, 64))
        summaries[:strays] += 30
        return summaries.astype(np.float32)

    learnt = Familiarity.learn(drawn(films, strays), drawn(films * 2 // 7, strays // 2))
    familiarity = Familiarity.from_weights(learnt.weights())
    assert sum(map(familiarity.accepts, drawn(300))) >= 291
    assert not any(map(familiarity.accepts, drawn(20, strays=20)))
