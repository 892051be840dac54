import os
import re
import shutil
import socket
import subprocess
import sys
import time

import pytest


@pytest.fixture
def serve():
    """Start real servers on loopback. Each call gives the address and the process, which with --edit has the `link`."""
    started = []

    def start(*arguments, port=0):
        command = [sys.executable, "-m", "kbshell", "serve", *map(str, arguments), "--port", str(port)]
        started.append(process := subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        url = re.search(r"http://\S+(?=/)", process.stderr.readline())[0]
        if "--edit" in arguments:
            process.link = re.search(r"http://\S+", process.stderr.readline())[0]
        return url, process

    yield start
    for process in started:
        process.kill()
        assert "Traceback" not in process.communicate()[1]


def installed(*names):
    path = next(filter(None, (shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin") for name in names)), None)
    if path is None:
        (pytest.fail if os.environ.get("KBSHELL_NO_SKIPS") else pytest.skip)(f"{names[0]} is not installed")
    return path


@pytest.fixture
def nginx(tmp_path):
    """Start a real proxy on loopback, with one location and otherwise its defaults. The call gives its port."""
    program, started = installed("nginx"), []

    def start(location):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        folders = "".join(f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {}"
            f"http {{ access_log off; {folders} server {{ listen 127.0.0.1:{port}; {location} }} }}"
        )
        started.append(subprocess.Popen([program, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]))
        while not (tmp_path / "nginx.pid").exists():
            assert started[-1].poll() is None
            time.sleep(0.02)
        return port

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def browser():
    """Names that end in .test lead to loopback, and are no secure context, as on an office network."""
    from playwright.sync_api import sync_playwright

    path = installed("chromium", "chromium-browser", "google-chrome")
    flags = ["--disable-gpu", "--disable-quic", "--no-proxy-server", "--host-resolver-rules=MAP *.test 127.0.0.1"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=flags)
