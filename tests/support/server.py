import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
STREAMLIT_RUN = (sys.executable, "-m", "streamlit", "run")


@dataclass(frozen=True)
class Server:
    url: str
    pid: int
    port: int
    log: Path


@contextmanager
def serve(
    command: Sequence[str] = (*STREAMLIT_RUN, "app.py"),
    *,
    prefix: str = "",
    port: int = 0,
    cwd: Path = ROOT,
    env: dict[str, str] | None = None,
) -> Iterator[Server]:
    """A cold server on this machine: it has answered a health check, and run no script."""
    if not port:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
    flags = ["--server.address", "127.0.0.1", "--server.port", str(port)]
    flags += ["--server.headless", "true", "--server.baseUrlPath", prefix]
    url = f"http://127.0.0.1:{port}/{prefix}".rstrip("/")
    with tempfile.TemporaryDirectory() as folder, (Path(folder) / "log").open("w") as log:
        environment = {**os.environ, **(env or {})}
        process = subprocess.Popen(
            [*command, *flags], cwd=cwd, env=environment, stdout=log, stderr=log
        )
        try:
            _wait_for(url, process, Path(log.name))
            yield Server(url, process.pid, port, Path(log.name))
        finally:
            process.kill()
            process.wait()


def _wait_for(url: str, process: subprocess.Popen[bytes], log: Path) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(600):
        try:
            direct.open(f"{url}/_stcore/health", timeout=5).close()
            return
        except OSError:
            if process.poll() is not None:
                break
            time.sleep(0.1)
    raise RuntimeError(f"The server did not start:\n{log.read_text()}")
