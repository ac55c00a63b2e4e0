import atexit
import os
import shutil
import tempfile

import clara_site  # noqa: F401 - limits numpy's threads, so it must come first

# isort: split
from benchmarks.model import FOLDER

# Nothing from the developer's own shell or home may reach a test.
for name in [name for name in os.environ if name.startswith("CLARA_")]:
    del os.environ[name]
os.environ["CLARA_DATA_DIR"] = tempfile.mkdtemp(prefix="clara-test-")
atexit.register(shutil.rmtree, os.environ["CLARA_DATA_DIR"], ignore_errors=True)
# `make test-postgres` sets these.
for name in ("DATABASE_URL", "REDIS_URL"):
    os.environ[name] = os.environ.get(f"TEST_{name}", "")
# The `voice_models` fixture switches it on.
os.environ["CLARA_VOICE"] = "false"
# Playwright keeps an event loop running in the test's own thread.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"

from clara_site.settings import *  # noqa: E402, F403
from clara_site.settings import CLARA_DATA_DIR, DATABASES  # noqa: E402

CLARA_EMBEDDING_DIR = FOLDER
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if not os.environ["DATABASE_URL"]:
    # A file, because the live server's threads share it.
    DATABASES["default"]["TEST"] = {"NAME": str(CLARA_DATA_DIR / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
# A process that a test starts gets a home of its own.
del os.environ["DATABASE_URL"], os.environ["REDIS_URL"]
