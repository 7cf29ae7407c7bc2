"""PostgreSQL, Redis and two Aegra workers on loopback, with data that lasts only as long as they do."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import httpx
import psycopg

HERE = Path(__file__).parent
START_SECONDS = 180


@dataclass
class Cluster:
    database: str
    tokens: dict[str, str]
    workers: dict[str, subprocess.Popen[bytes]] = field(default_factory=dict)
    """By URL."""


def _program(name: str) -> str:
    debians = os.pathsep.join(map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)))
    if found := shutil.which(name) or shutil.which(name, path=debians):
        return found
    sys.exit(f"{name} is not installed. On Debian: apt-get install postgresql redis-server")


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def _running(command: list[Any], log: Path, ready: Callable[[], object], **options: Any) -> Iterator[Any]:
    with log.open("w") as file:
        process = subprocess.Popen(command, stdout=file, stderr=file, **options)
    try:
        deadline = time.monotonic() + START_SECONDS
        while process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError, psycopg.OperationalError, httpx.HTTPError):
                ready()
                break
            time.sleep(0.3)
        else:
            sys.exit(f"{log.stem} did not start:\n{log.read_text()[-3000:]}")
        yield process
    finally:
        process.terminate()
        process.wait()


def _postgres(stack: ExitStack, folder: Path, password: str) -> str:
    home, port = folder / "postgres", _free_port()
    home.mkdir(0o700)
    (home / "password").write_text(password)
    owner = {"cwd": home, "user": "nobody" if os.geteuid() == 0 else None}  # it refuses to run as root
    if owner["user"]:
        folder.chmod(0o711)
        shutil.chown(home, "nobody")
    setup = [
        _program("initdb"),
        "-D",
        "data",
        "-U",
        "onlyif",
        "-E",
        "UTF8",
        "--auth=scram-sha-256",
        "--pwfile=password",
    ]
    subprocess.run(setup, check=True, stdout=subprocess.DEVNULL, **owner)
    url = f"postgresql://onlyif:{password}@127.0.0.1:{port}/postgres"
    command = [_program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", "", "-N", "200"]
    stack.enter_context(
        _running(command, folder / "postgres.log", lambda: psycopg.connect(url).close(), **owner)
    )
    return url


def _redis(stack: ExitStack, folder: Path, password: str) -> str:
    port, settings = _free_port(), folder / "redis.conf"
    settings.touch(0o600)
    settings.write_text(f'bind 127.0.0.1\nport {port}\nrequirepass {password}\nsave ""\n')

    def ready() -> None:
        socket.create_connection(("127.0.0.1", port)).close()

    stack.enter_context(
        _running([_program("redis-server"), settings], folder / "redis.log", ready, cwd=folder)
    )
    return f"redis://:{password}@127.0.0.1:{port}/0"


@contextmanager
def started() -> Iterator[Cluster]:
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        folder, password = Path(name), secrets.token_hex()
        cluster = Cluster(
            _postgres(stack, folder, password), {user: secrets.token_hex() for user in ("first", "second")}
        )
        settings = {
            "AEGRA_CONFIG": str(HERE / "aegra.json"),
            "API_TOKENS": ",".join(f"{user}={token}" for user, token in cluster.tokens.items()),
            "DATABASE_URL": cluster.database,
            "REDIS_URL": _redis(stack, folder, password),
            "REDIS_BROKER_ENABLED": "true",
            "LOG_LEVEL": "WARNING",
        }
        for number in (1, 2):  # one at a time, since the first creates the tables
            url = f"http://127.0.0.1:{(port := _free_port())}"
            command = [
                sys.executable,
                "-m",
                "uvicorn",
                "aegra_api.main:app",
                "--host",
                "127.0.0.1",
                "--port",
                str(port),
            ]

            def ready(url: str = url) -> None:
                httpx.get(f"{url}/health").raise_for_status()

            worker = _running(
                command, folder / f"worker {number}.log", ready, cwd=HERE, env=os.environ | settings
            )
            cluster.workers[url] = stack.enter_context(worker)
        yield cluster
