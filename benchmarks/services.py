"""Throwaway PostgreSQL and Redis servers on loopback, for tests and benchmarks.

python -m benchmarks.services COMMAND...   runs the command with TEST_DATABASE_URL and TEST_REDIS_URL set
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import psycopg
import redis

START_SECONDS = 60


class NotInstalled(Exception):
    pass


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port: int = listener.getsockname()[1]
        return port


class Service:
    """Keeps its port and its data when it is stopped and started again."""

    stop_signal = signal.SIGKILL

    def __init__(self, program: str) -> None:
        # Debian keeps PostgreSQL's programs off the PATH.
        found = shutil.which(program) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{program}"), default=None)
        if not found:
            raise NotInstalled(f"{program} is not installed")
        self.program, self.port = Path(found).resolve() if program == "postgres" else Path(found), free_port()
        self.folder = Path(tempfile.mkdtemp(prefix=f"clara-{program}-"))
        self.account: dict[str, Any] = {}
        self.process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()
        shutil.rmtree(self.folder)

    def start(self) -> None:
        log = self.folder / "log"
        with log.open("ab") as file:
            command = [str(self.program), *self.arguments()]
            self.process = subprocess.Popen(command, cwd=self.folder, stdout=file, stderr=file, **self.account)
        give_up = time.monotonic() + START_SECONDS
        while not self.answers():
            if self.process.poll() is not None or time.monotonic() > give_up:
                raise RuntimeError(f"{self.program} did not start:\n{log.read_text()}")
            time.sleep(0.05)

    def stop(self) -> None:
        if self.process and self.process.poll() is None:
            self.process.send_signal(self.stop_signal)
            self.process.wait()

    @contextmanager
    def away(self) -> Iterator[None]:
        self.stop()
        try:
            yield
        finally:
            self.start()

    def arguments(self) -> list[str]:
        raise NotImplementedError

    def answers(self) -> bool:
        raise NotImplementedError


class Postgres(Service):
    # Immediate shutdown: no checkpoint, as in a crash.
    stop_signal = signal.SIGQUIT

    def __init__(self, durable: bool = True) -> None:
        super().__init__("postgres")
        self.durable = durable
        if os.geteuid() == 0:
            # It refuses to run as root.
            self.account = {"user": "nobody"}
            shutil.chown(self.folder, "nobody")
        command = [str(self.program.with_name("initdb")), "-D", "data", "-U", "clara", "-A", "trust", "-E", "UTF8"]
        command += ["--locale=C.UTF-8", "--no-sync"]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True, **self.account)

    def url(self, database: str = "postgres") -> str:
        return f"postgres://clara@127.0.0.1:{self.port}/{database}"

    def new_database(self, copy_of: str = "template1") -> str:
        """`copy_of` is a name or a URL."""
        name = f"home_{uuid.uuid4().hex}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {copy_of.rpartition('/')[2]}")
        return self.url(name)

    def arguments(self) -> list[str]:
        return ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", *([] if self.durable else ["-F"])]

    def answers(self) -> bool:
        try:
            psycopg.connect(self.url()).close()
        except psycopg.OperationalError:
            return False
        return True


class Redis(Service):
    def __init__(self) -> None:
        super().__init__("redis-server")

    def url(self) -> str:
        return f"redis://127.0.0.1:{self.port}"

    def arguments(self) -> list[str]:
        return ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def answers(self) -> bool:
        try:
            with redis.Redis.from_url(self.url()) as client:
                return bool(client.ping())
        except redis.RedisError:
            return False


def main() -> None:
    try:
        with Postgres(durable=False) as postgres, Redis() as layer:
            addresses = {"TEST_DATABASE_URL": postgres.new_database(), "TEST_REDIS_URL": layer.url()}
            sys.exit(subprocess.run(sys.argv[1:], env={**os.environ, **addresses}).returncode)
    except NotInstalled as error:
        sys.exit(f"{error}. On Debian: apt-get install postgresql redis-server")


if __name__ == "__main__":
    main()
