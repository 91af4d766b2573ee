"""A real server and a real browser, for the tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import urlopen

from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
DESKTOP, PHONE = {"width": 1440, "height": 900}, {"width": 390, "height": 844}
CELLS = ("tp", "fp", "fn", "tn")
PROGRAMS = Path(sys.executable).parent

expect.set_options(timeout=30_000)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(command, url, **settings):
    """Start a server, wait until `url` answers, and stop it afterwards."""
    with subprocess.Popen([*map(str, command)], **settings) as process:
        try:
            for _ in range(600):
                assert process.poll() is None, f"{command} stopped"
                with suppress(OSError), urlopen(url):
                    break
                time.sleep(0.1)
            yield process
        finally:
            process.kill()


@contextmanager
def dashboard(*arguments, **settings):
    """The address of `threshold-lab serve` with these arguments."""
    port = free_port()
    command = [PROGRAMS / "threshold-lab", "serve", *arguments, "--port", port, "--no-browser"]
    with running(command, f"http://127.0.0.1:{port}/_stcore/health", **settings):
        yield f"http://127.0.0.1:{port}"


@contextmanager
def chromium():
    assert CHROMIUM, "Chromium is not on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, env={**os.environ, "LANG": "en_US.UTF-8"})


def live(page, name):
    return page.locator(f'[data-live="{name}"]:visible').first


def on_screen(page):
    """The threshold and the four counts, read in one frame."""
    expect(live(page, "tp")).not_to_be_empty()
    shown = page.evaluate(
        """() => Object.fromEntries([...document.querySelectorAll("[data-live]")].reverse()
             .filter((element) => element.checkVisibility()).map((e) => [e.dataset.live, e.textContent]))"""
    )
    return {name: float(text.replace(",", "")) for name, text in shown.items()}


def slider(page, name="Threshold"):
    return page.get_by_role("slider", name=name).first


def drag(page, shares, name="Threshold"):
    """Hold the slider at each share of its length in turn, and release it only after the last."""
    slider(page, name).scroll_into_view_if_needed()
    box = slider(page, name).bounding_box()
    for number, share in enumerate(shares):
        page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
        if not number:
            page.mouse.down()
        yield share
    page.mouse.up()


def type_threshold(page, text):
    entry = page.locator("[data-entry]:visible").first
    entry.fill(text)
    entry.press("Enter")


def settle(page):
    """Wait until Streamlit has finished running and every chart in sight is drawn."""
    page.wait_for_function(
        """() => document.querySelector("[data-test-script-state=notRunning]")
             && !document.querySelector(".stBidiComponent:not(:has(.tl > *))")
             && [...document.querySelectorAll(".tl-plot")]
                  .every((p) => !p.checkVisibility() || p.firstChild)"""
    )


def go_to(page, title):
    """Switch pages as a visitor does, which keeps their session."""
    page.get_by_test_id("stTopNavLink").filter(has_text=title).first.click()
    page.wait_for_url(lambda url: url.split("?")[0].endswith("/" + title.lower().replace("explore", "")))
    settle(page)


def choose(page, label, option, exact=True):
    """Pick from a Streamlit select box. Its list closes if the page scrolls, so wait for that to end."""
    box = page.get_by_role("combobox", name=label, exact=exact)
    box.wait_for()
    settle(page)
    page.wait_for_function("!document.getAnimations().some((animation) => animation.playState === 'running')")
    box.hover()
    box.click()
    page.get_by_role("option", name=option, exact=exact).click()
    settle(page)


def upload(page, name, data):
    """On the Data page."""
    settle(page)
    page.locator("input[type=file]").first.set_input_files({"name": name, "mimeType": "", "buffer": data})
    expect(page.locator(".st-key-card-draft")).to_contain_text(name)
    settle(page)


def use_upload(page):
    page.get_by_role("button", name="Use this data").click()
    page.locator(".tl").first.wait_for()
    settle(page)
