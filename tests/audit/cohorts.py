"""Synthetic cohorts in which the scanner goes with the fracture, and models that were fitted on them."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from core.audit.sample import Sample
from core.audit.variables import as_variables
from domain.audit import AuditSettings

SCANNERS = np.array(["A", "B", "C", "D"])


def cohort(seed, prevalence, cases, *, features=16, films_a_patient=1, more_covariates=0):
    """A quarter of the patients are tested. The score "scanner" saw only features that show the scanner."""
    random, patients = np.random.default_rng(seed), cases // films_a_patient
    broken = random.random(patients) < prevalence
    in_emergency = random.random(patients) < np.where(broken, 0.85, 0.25)
    scanner = 2 * in_emergency + random.integers(2, size=patients)
    columns = {
        "age": random.normal(72 + 7 * broken, 10).round(),
        "sex": np.where(random.random(patients) < 0.55 + 0.15 * broken, "F", "M"),
        "bmi": np.where(random.random(patients) < 0.2, None, random.normal(26 - broken, 4)),
        "fall": (random.random(patients) < 0.4 + 0.3 * broken) * 1.0,
        "scanner": SCANNERS[scanner],
        "priority": np.where(random.random(patients) < 0.3 + 0.4 * in_emergency, "urgent", "routine"),
        "waiting_minutes": random.lognormal(4 - in_emergency, 0.5),
        "radiologist": random.choice([f"R{each}" for each in range(9)], patients),
    }
    more = {
        f"extra_{each}": random.normal(0.1 * broken) if each % 2 else random.choice(list("abcdef"), patients)
        for each in range(more_covariates)
    }
    patient = np.repeat(np.arange(patients), films_a_patient)
    fractured, tested = broken[patient], patient % 4 == 0
    pixels = random.standard_normal((len(patient), features), np.float32)
    pixels[np.arange(len(patient)), scanner[patient]] += 4
    pixels[:, 4:8] += 0.9 * fractured[:, None]

    def learnt_from(seen):
        return LogisticRegression().fit(seen[~tested], fractured[~tested]).predict_proba(seen)[:, 1]

    every = {name: values[patient].tolist() for name, values in (columns | more).items()}
    return Sample(
        name="cohort",
        patient=patient,
        fractured=fractured,
        tested=tested,
        held_back=patient % 4 == 1,
        scores={"scanner": learnt_from(pixels[:, :4]), "fracture": learnt_from(pixels[:, 4:8])},
        variables=as_variables(every, AuditSettings(process=tuple(more))),
        features=pixels,
        features_from="a simulation",
        synthetic=True,
    )
