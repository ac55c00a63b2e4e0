import pytest

from companion.runtime.configured import NO_EMBEDDER, WEAKENED
from tests.fakes.model_hub import ModelHub
from tests.live import eventually
from tests.slow.processes import Installation

pytestmark = pytest.mark.slow


@pytest.fixture
def hub(embedder):
    with ModelHub() as running:
        yield running


@pytest.fixture
def clara(tmp_path, hub):
    with Installation(tmp_path, HF_ENDPOINT=hub.url, HF_HOME=str(tmp_path / "hub")) as installation:
        yield installation


def test_calls_are_taken_while_the_hub_is_silent_and_the_model_is_used_when_it_arrives(clara, hub):
    clara.serve("--demo")
    assert (clara.health()["risk_screen"], clara.health()["embedding_model"]) == ("ok", NO_EMBEDDER)
    assert (NO_EMBEDDER in clara.log, WEAKENED in clara.log) == (True, False)
    tablet = clara.open("/ws/chat/", clara.token("--resident", "demo-1"))
    assert tablet.ask("The air just won't go into my lungs")["urgent"]

    hub.is_open = True

    eventually(lambda: clara.health()["embedding_model"] == "ok", patience=180)
    assert tablet.ask("Tell me a story")["text"]


def test_on_a_working_network_the_demo_waits_for_the_embedding_model(clara, hub):
    hub.is_open = True
    clara.serve("--demo")

    assert clara.health()["embedding_model"] == "ok"
    assert clara.log.index("embedding model has arrived") < clara.log.index("Making a fictional home")


def test_setup_gives_up_on_a_silent_hub_and_says_so(clara):
    printed = clara.run("setup").stdout

    assert "could not be downloaded" in printed
    assert NO_EMBEDDER in printed
