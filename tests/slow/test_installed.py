import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.slow.processes import Installation

pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def installed(tmp_path_factory, embedder):
    """The wheel in an environment of its own, far from the checkout, with a demo home."""
    folder, uv = tmp_path_factory.mktemp("installed"), CHECKOUT / ".uv" / "bin" / "uv"
    subprocess.run([uv, "build", "--quiet", "--out-dir", folder, CHECKOUT], check=True)
    subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, folder / "env"], check=True)
    subprocess.run([uv, "pip", "install", "--quiet", "--python", folder / "env", *folder.glob("*.whl")], check=True)
    with Installation(folder, folder / "env" / "bin" / "clara") as clara:
        clara.set_up_demo()
        clara.serve("--demo")
        yield clara


def test_the_wheel_serves_styled_pages_and_a_working_socket(installed):
    sheets = re.findall(r'rel="stylesheet" href="([^"]+)"', installed.get("/") + installed.get("/pair/"))
    assert len(sheets) >= 2
    assert all(installed.get(sheet) for sheet in [*sheets, "/static/admin/css/base.css"])

    tablet = installed.open("/ws/chat/", installed.token("--resident", "demo-2"))
    assert len(tablet.ask("Tell me a story")["text"].split()) >= 50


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


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["rehearse", "missing.txt"], "missing.txt"), (["serve", "--port", "99999"], "99999"), (["token"], "--resident")],
)
def test_a_failure_names_its_cause_without_a_traceback(installed, arguments, cause):
    done = installed.run(*arguments, check=False)

    assert done.returncode != 0
    assert cause in done.stderr
    assert "Traceback" not in done.stderr
