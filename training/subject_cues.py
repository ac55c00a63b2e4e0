"""Embeds the cues of the bank's subjects, to spare each new process the work: python -m training.subject_cues"""

import numpy as np

from benchmarks.model import load_embedder
from companion.core.understanding.subjects import CUE_VECTORS, starter_subjects


def main() -> None:
    embedder = load_embedder()
    cues = sorted({cue for subject in starter_subjects().values() for cue in (subject.name, *subject.cues)})
    vectors = np.array([embedder.embed(cue) for cue in cues])
    scale = np.abs(vectors).max() / 127
    rounded = np.round(vectors / scale).astype(np.int8)
    np.savez_compressed(CUE_VECTORS, cues=np.array(cues), vectors=rounded, scale=scale)


if __name__ == "__main__":
    main()
