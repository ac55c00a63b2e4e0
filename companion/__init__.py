import os

# Libraries that would report to their makers read these as they are imported. Every way into Clara's models, whether
# the server, a command, a benchmark or a test, imports this package first.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1", HF_XET_TELEMETRY_ENABLED="false")
