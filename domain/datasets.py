"""Public data sets, and the credit and caveats that travel with anything trained on them."""

FRACATLAS = "FracAtlas"
CREDITS = {
    FRACATLAS: (
        "FracAtlas: Abedeen et al., Scientific Data 2023, doi:10.1038/s41597-023-02432-4, CC BY 4.0; "
        "labelled by two radiologists and an orthopaedist. It shows hands, legs, shoulders and a few "
        "hips, with about one femoral neck patient. It has no patient ids, so each block of 20 neighbouring "
        "film numbers counts as one patient."
    )
}
