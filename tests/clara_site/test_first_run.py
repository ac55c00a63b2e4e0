import re
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from caregivers.models import User
from clara_site.demo import history
from companion.models import Alert, Check, Home, Resident, Turn
from companion.providers import embedding_files
from companion.runtime.configured import NO_EMBEDDER, WEAKENED
from tests.factories import PASSWORD, ResidentFactory, StaffFactory

pytestmark = pytest.mark.django_db(transaction=True)

WELCOME = {
    "name": "Helen Ward",
    "username": "helen",
    "password1": PASSWORD,
    "password2": PASSWORD,
    "home-name": "Birch House",
    "home-time_zone": "America/Chicago",
    "home-emergency_instruction": "Call 911.",
    "home-crisis_line": "988",
}


def clara(*arguments):
    out = StringIO()
    call_command(*arguments, stdout=out)
    return out.getvalue()


def test_the_first_manager_needs_the_code_from_the_console(client):
    code = re.search(r"Set-up code: (\S+)", clara("setup"))[1]
    assert client.get("/").url == "/welcome/"
    assert "not the code" in client.post("/welcome/", {**WELCOME, "code": "AAAA"}).text
    assert (User.objects.count(), Home.load().name) == (0, "")

    client.post("/welcome/", {**WELCOME, "code": code})
    client.post("/welcome/", {**WELCOME, "code": code, "username": "second"})
    assert list(User.objects.values_list("username", "role")) == [("helen", "manager")]
    assert Home.load().time_zone == "America/Chicago"
    assert "Set-up code" not in clara("setup")


def test_the_demo_is_made_once_by_the_real_pipeline(client, monkeypatch):
    monkeypatch.setattr(history, "DAYS", 2)
    printed = clara("setup", "--demo")
    turns = Turn.objects.count()

    assert sorted(Resident.objects.values_list("record_id", flat=True)) == [f"demo-{n}" for n in range(1, 7)]
    assert len(set(Turn.objects.exclude(intent="").values_list("intent", flat=True))) >= 5
    assert Turn.objects.earliest("at").at < timezone.now() - timedelta(days=10)
    assert set(Alert.objects.values_list("state", flat=True)) == {"resolved"}
    assert not Check.objects.exists()
    assert User.objects.get(username="nurse").check_password(re.search(r"nurse +(\S+)", printed)[1])
    assert client.post("/demo/resident/demo-1/", follow=True).redirect_chain == [("/chat/", 302)]
    clara("setup", "--demo")
    assert Turn.objects.count() == turns


def test_a_real_home_gets_no_demo_and_no_shortcut(client):
    StaffFactory(username="manager", role="manager")
    ResidentFactory(record_id="demo-1")

    assert "no demo was added" in clara("setup", "--demo")
    assert Resident.objects.count() == 1
    assert [client.post(door).status_code for door in ("/demo/staff/manager/", "/demo/resident/demo-1/")] == [404, 404]


def said_everywhere(client, tmp_path):
    """By `setup`, the two rehearsals and a manager's Today page."""
    said = [clara("setup")]
    (tmp_path / "lines").write_text('{"residents": ["Ann", "Ben"], "turns": [], "text": "Hello"}')
    for command in ("rehearse", "rehearse_circle"):
        call_command(command, str(tmp_path / "lines"), stdout=StringIO(), stderr=(warned := StringIO()))
        said.append(warned.getvalue())
    client.force_login(StaffFactory(role="manager"))
    return [*said, client.get("/portal/today/").text]


def test_without_the_embedding_model_clara_says_so_and_is_not_weakened(client, settings, tmp_path, monkeypatch):
    def offline(*args, **kwargs):
        raise ConnectionError

    settings.CLARA_EMBEDDING_DIR = tmp_path
    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", offline)
    for said in said_everywhere(client, tmp_path):
        assert (NO_EMBEDDER in said, WEAKENED in said) == (True, False)

    Home.objects.update(escalation_ran_at=timezone.now())
    health = client.get("/healthz").json()
    assert (health["status"], health["risk_screen"], health["embedding_model"]) == ("ok", "ok", NO_EMBEDDER)


@pytest.mark.parametrize("failing_hearing", ["running"], indirect=True)
def test_when_the_hearing_model_fails_clara_says_so_everywhere(client, tmp_path, embedder, failing_hearing):
    for said in said_everywhere(client, tmp_path):
        assert (NO_EMBEDDER in said, WEAKENED in said) == (False, True)
    client.force_login(StaffFactory())
    assert WEAKENED in client.get("/portal/alerts/").text


def test_the_model_can_come_from_a_folder(embedder, settings, tmp_path):
    source, settings.CLARA_EMBEDDING_DIR = settings.CLARA_EMBEDDING_DIR, tmp_path / "model"
    with pytest.raises(CommandError, match="holds no onnx"):
        clara("setup", "--model-dir", str(tmp_path))

    clara("setup", "--model-dir", str(source))
    assert embedding_files.is_installed(tmp_path / "model")


def test_runserver_points_to_serve():
    with pytest.raises(CommandError, match="clara serve"):
        clara("runserver")


def test_a_token_is_printed_alone(client, home):
    StaffFactory(username="nurse", role="nurse")
    token = clara("token", "--user", "nurse").removesuffix("\n")

    assert client.get("/api/v1/alerts/", HTTP_AUTHORIZATION=f"Bearer {token}").json()["count"] == 0
    with pytest.raises(CommandError, match="'nobody'"):
        clara("token", "--resident", "nobody")
