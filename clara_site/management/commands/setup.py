from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.db import connection

from caregivers.home.actions import make_setup_code
from caregivers.models import User
from clara_site.background.fetching import ModelFetcher
from clara_site.checks import missing_models, somebody_would_be_told
from clara_site.demo import seeding
from companion.knowledge.bank import load_starter_text
from companion.models import Home
from companion.providers import embedding_files
from companion.providers.hub import ModelUnavailable
from companion.voice import installing
from moderator.actions import load_starter_themes

# Any number, so long as every machine uses the same.
SETUP_LOCK = 0xC1A7A
FETCH_MINUTES = 10


@contextmanager
def one_machine_at_a_time() -> Iterator[None]:
    """Machines that start together would otherwise both run the migrations."""
    if connection.vendor != "postgresql":
        yield
        return
    # Outside the pool, whose only word for a wrong password is that it timed out.
    with connection.wrap_database_errors:
        holder = connection.Database.connect(**connection.get_connection_params(), autocommit=True)  # type: ignore[attr-defined]
    with holder:
        holder.execute("SELECT pg_advisory_lock(%s)", [SETUP_LOCK])
        yield


class Command(BaseCommand):
    help = "Create or upgrade the database, load starter text and fetch the local models."
    # Clara's own need a database that is up to date, so they are run afterwards.
    requires_system_checks: Any = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="fill an empty home with fictional residents")
        parser.add_argument("--model-dir", type=Path, help="copy the embedding model from this folder")

    def handle(self, *args: Any, **options: Any) -> None:
        self.prepare(options)
        self.introduce()

    def prepare(self, options: dict[str, Any]) -> None:
        self.say(f"Data folder: {settings.CLARA_DATA_DIR}")
        if options["model_dir"]:
            self.copy_embedder(options["model_dir"])
        self.fetch_models(for_demo=options["demo"])
        with one_machine_at_a_time():
            self.install(options)
        if not installing.lacks_models():
            self.say(installing.summary())
        # The checks are silent in a home with no residents yet, which should hear of a missing model all the same.
        warnings = {gap.msg: gap.hint for gap in (*somebody_would_be_told(), *missing_models())}
        for problem, hint in warnings.items():
            self.say(f"Warning: {problem} {hint}")

    def copy_embedder(self, source: Path) -> None:
        try:
            embedding_files.copy(source, settings.CLARA_EMBEDDING_DIR)
        except ModelUnavailable as error:
            raise CommandError(f"--model-dir: {error}") from error

    def fetch_models(self, *, for_demo: bool) -> None:
        fetcher = ModelFetcher(self.say, keep_trying=False)
        fetcher.start()
        fetcher.join(FETCH_MINUTES * 60)
        if fetcher.is_alive():
            self.say(f"Not every model arrived in {FETCH_MINUTES} minutes. `clara serve` will fetch the rest.")

    def install(self, options: dict[str, Any]) -> None:
        call_command("migrate", interactive=False, verbosity=0)
        load_starter_text()
        load_starter_themes()
        if options["demo"] and not Home.load().is_demo:
            if seeding.is_empty():
                self.say("Making a fictional home with two weeks of history…")
                seeding.seed()
            else:
                self.say("This home already has people in it, so no demo was added.")

    def introduce(self, address: str = "") -> None:
        if Home.load().is_demo:
            self.say("\nThis is a demo: everyone in it is fictional, and anyone who reaches it can sign in.")
            for username, password in seeding.passwords().items():
                self.say(f"  {username:<14}{password}")
        elif not User.objects.exists():
            where = f"open {address}/welcome/" if address else "run `clara serve` and open /welcome/"
            self.say(f"\nTo create the first manager, {where}\nSet-up code: {make_setup_code()}")

    def say(self, text: str) -> None:
        self.stdout.write(text)
        self.stdout.flush()
