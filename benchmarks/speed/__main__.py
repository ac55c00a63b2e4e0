"""Speed, on real sockets on loopback, beside a bare Channels consumer. It makes and removes a home of its own.

python -m benchmarks.speed [--postgres] [--workers N]
"""

import argparse
import os
import tempfile
from contextlib import ExitStack
from io import StringIO

import django
import uvloop
from django.core.management import call_command

from benchmarks.model import FOLDER, load_embedder
from benchmarks.services import Postgres, Redis
from clara_site.environment import allow_many_sockets

PARTS = ("load", "emergencies", "unusual", "history")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--postgres", action="store_true", help="start PostgreSQL and Redis, and use them")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--residents", type=int, default=1000)
    parser.add_argument("--history", type=int, default=1_000_000, help="turns; the shorter history is a tenth of it")
    parser.add_argument("--seconds", type=float, default=20, help="at full load, and twice this at half load")
    parser.add_argument("--rate", type=float, default=40, help="messages a second, if load is not measured")
    parser.add_argument("--only", choices=PARTS, action="append")
    options = parser.parse_args()
    if "unusual" in (options.only or PARTS) and options.residents <= 200:
        parser.error("the unusual part has 200 tablets talking, so it needs more --residents than that")
    with ExitStack() as stack:
        for name in [name for name in os.environ if name.startswith(("CLARA_", "DATABASE_URL", "REDIS_URL"))]:
            del os.environ[name]
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="clara-speed-"))
        os.environ.update(CLARA_DATA_DIR=folder, CLARA_VOICE="false", DJANGO_SETTINGS_MODULE="clara_site.settings")
        if options.postgres:
            os.environ["DATABASE_URL"] = stack.enter_context(Postgres()).new_database()
            os.environ["REDIS_URL"] = stack.enter_context(Redis()).url()
        measure(options, options.only or PARTS)


def measure(options: argparse.Namespace, parts: tuple[str, ...]) -> None:
    allow_many_sockets()
    load_embedder()
    django.setup()
    call_command("setup", model_dir=FOLDER, stdout=StringIO())
    from benchmarks.speed.measures import Bench

    bench = Bench(options.residents, options.history, options.workers, options.seconds)
    rate = uvloop.run(bench.load()) if "load" in parts else options.rate
    if "emergencies" in parts:
        uvloop.run(bench.emergencies(rate))
    if "unusual" in parts:
        uvloop.run(bench.unusual_words())
    if "history" in parts:
        uvloop.run(bench.long_history())


if __name__ == "__main__":
    main()
