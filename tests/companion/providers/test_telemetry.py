import subprocess
import sys

PROBE = """
import os, sys
import companion.providers.embeddings
assert "onnxruntime" not in sys.modules
from huggingface_hub import constants
print(os.environ["ORT_DISABLE_TELEMETRY"], constants.HF_HUB_DISABLE_TELEMETRY)
"""


def test_telemetry_is_off_before_any_library_loads_even_without_the_clara_command(monkeypatch):
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "0")
    monkeypatch.delenv("HF_HUB_DISABLE_TELEMETRY", raising=False)

    assert subprocess.check_output([sys.executable, "-c", PROBE], text=True).split() == ["1", "True"]
