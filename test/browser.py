"""A real browser."""

import html
import json
import os
import re
import shutil
import subprocess
from tempfile import TemporaryDirectory

import pytest

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --allow-file-access-from-files "
    "--virtual-time-budget=5000 --dump-dom"
)


def inspect(page):
    """Opens a page whose script leaves JSON as the text of its body, and returns that."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("chromium is not on PATH")
    assert chromium, "CI must install chromium"
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [chromium, *FLAGS.split(), *as_root, f"--user-data-dir={profile}", page.as_uri()]
        dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True).stdout
    return json.loads(html.unescape(re.search("<body>(.*)</body>", dom)[1]))
