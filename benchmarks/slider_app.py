"""The baseline for a window step: st.image with a slider, written as well as that allows."""

import sys

import numpy as np
import streamlit as st
from numpy.typing import NDArray


@st.cache_resource
def values() -> NDArray[np.uint16]:
    return np.load(sys.argv[1])


highest = int(values().max())
level = st.slider("Level", 0, highest, highest // 2, step=max(1, highest // 200))
greys = np.clip((np.arange(highest + 1) - level) * 255 / highest + 128, 0, 255).astype(np.uint8)
st.image(greys.take(values()))
