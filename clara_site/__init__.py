import os

# Before numpy loads. Clara's matrices are small, and BLAS's threads would spin on the cores that residents need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
