import os
import re
import shutil
import subprocess
import sys

import pytest


@pytest.fixture
def serve():
    """Start real servers on loopback. Each call gives the address and the process."""
    started = []

    def start(*arguments, port=0):
        command = [sys.executable, "-m", "kbshell", "serve", *map(str, arguments), "--port", str(port)]
        started.append(process := subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        return re.search(r"http://\S+(?=/)", process.stderr.readline())[0], process

    yield start
    for process in started:
        process.kill()
        assert "Traceback" not in process.communicate()[1]


@pytest.fixture
def browser():
    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if path is None:
        (pytest.fail if os.environ.get("KBSHELL_NEEDS_BROWSER") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])
