import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from benchmarks import speech_models
from benchmarks.model import FOLDER
from companion.runtime.configured import NO_EMBEDDER
from tests.slow.processes import Installation
from tests.voice_models import spoken, voice_models  # noqa: F401

pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).parents[2]


def uv(*arguments):
    # Without the checkout's overrides, so that the versions are those that pip would give a user.
    subprocess.run([CHECKOUT / ".uv" / "bin" / "uv", "--quiet", "--no-config", *arguments], check=True)


def install(requirement, python, folder):
    """Into an environment of its own, far from the checkout. Gives the `clara` command."""
    uv("venv", "--python", python, folder / "env")
    uv("pip", "install", "--python", folder / "env", requirement)
    return folder / "env" / "bin" / "clara"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    uv("build", "--out-dir", folder, CHECKOUT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def installed(tmp_path_factory, wheel, embedder):
    folder = tmp_path_factory.mktemp("installed")
    with Installation(folder, install(wheel, sys.executable, folder)) as clara:
        clara.set_up_demo()
        clara.serve("--demo")
        yield clara


def test_the_wheel_serves_styled_pages_and_a_working_socket(installed):
    sheets = re.findall(r'rel="stylesheet" href="([^"]+)"', installed.get("/") + installed.get("/pair/"))
    assert len(sheets) >= 2
    assert all(installed.get(sheet) for sheet in [*sheets, "/static/admin/css/base.css"])

    tablet = installed.open("/ws/chat/", installed.token("--resident", "demo-2"))
    assert len(tablet.ask("Tell me a story")["text"].split()) >= 50


def test_the_wheel_hears_a_veiled_call_with_no_download(installed, tmp_path):
    clara = Installation(tmp_path, installed.program, HF_HUB_OFFLINE="1", HF_HOME=str(tmp_path / "hub"))
    (tmp_path / "said.txt").write_text("The air just won't go into my lungs")

    assert NO_EMBEDDER in clara.run("setup").stdout
    heard = json.loads(clara.run("rehearse", "said.txt", "--json").stdout)
    assert (heard["tier"], heard["trace"]["risk"]["layer"]) == ("immediate", "model")


def test_the_wheel_holds_nothing_of_training(wheel):
    assert not [name for name in zipfile.ZipFile(wheel).namelist() if name.startswith("training/")]


def test_a_received_message_and_its_alert_survive_kill_9(installed):
    nurse, device = installed.token("--user", "nurse"), installed.token("--resident", "demo-1")
    tablet = installed.open("/ws/chat/", device)
    tablet.wait_for("received", id=tablet.say("I've fallen behind the armchair", id="before"))
    installed.kill()
    installed.serve()

    tablet = installed.open("/ws/chat/", device)
    tablet.wait_for("reply", to=tablet.say("I've fallen behind the armchair", id="before"))
    alerts = installed.rows("alerts/?resident=demo-1", nurse)
    assert [alert["category"] for alert in alerts if alert["state"] != "resolved"] == ["fall"]
    assert sum("armchair" in turn["text"] for turn in installed.rows("turns/?resident=demo-1", nurse)) == 1
    assert "armchair" not in installed.log


def test_on_the_newest_python_a_spoken_call_is_heard_and_answered_aloud(wheel, installed, voice_models, tmp_path):  # noqa: F811
    """Newer Pythons get newer libraries than the lock file gives the other tests."""
    if not (python := os.environ.get("TEST_NEWEST_PYTHON")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("set TEST_NEWEST_PYTHON=$(.ci/newest-python)")
    settings = {
        "CLARA_VOICE": "true",
        "CLARA_WHISPER_MODEL": str(speech_models.whisper()),
        "CLARA_PIPER_FEMALE": str(speech_models.voice("female")),
        "CLARA_PIPER_MALE": str(speech_models.voice("male")),
    }
    # A copy of the demo, which is slow to make.
    installed.run("backup", str(tmp_path / "demo.zip"))
    with Installation(tmp_path, install(f"{wheel}[voice]", python, tmp_path), **settings) as clara:
        clara.run("restore", "demo.zip")
        clara.serve("--model-dir", str(FOLDER))
        device, nurse = clara.token("--resident", "demo-3"), clara.token("--user", "nurse")

        heard = json.loads(clara.send("/voice/hear/?id=call", device, spoken("I have fallen and I cannot get up.")))

        assert "fallen" in heard["text"]
        assert [
            row["category"] for row in clara.rows("alerts/?resident=demo-3", nurse) if row["state"] != "resolved"
        ] == ["fall"]
        assert clara.send("/voice/say/", device, b'{"text": "Good morning."}').startswith(b"RIFF")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["rehearse", "missing.txt"], "missing.txt"), (["serve", "--port", "99999"], "99999"), (["token"], "--resident")],
)
def test_a_failure_names_its_cause_without_a_traceback(installed, arguments, cause):
    done = installed.run(*arguments, check=False)

    assert done.returncode != 0
    assert cause in done.stderr
    assert "Traceback" not in done.stderr
