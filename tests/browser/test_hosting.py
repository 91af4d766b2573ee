import gzip
import json
import os
import re
import shutil
import socket
from contextlib import ExitStack
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import quote, urlencode, urlsplit

import pytest
import requests
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from evaluator.board.assets import plotly_js
from evaluator.tasks.settings import Settings
from evaluator.ui.session.startup import PLOTLY_FILE
from tests.browser import harness
from tests.browser.harness import drag, go_to, live, on_screen, type_threshold, upload, use_upload
from tests.browser.relay import relay
from tests.browser.student import PAGES, Student, class_switches, megabytes, server
from tests.browser.visitor import Visitor

MANUAL = Path(__file__).parents[2] / "docs" / "hosting.md"
ROWS = b"label,score\n1,0.9\n0,0.7\n1,0.6\n1,0.35\n0,0.2\n0,0.1\n"


def test_visitors_at_once_get_only_their_own_data_and_settings(url):
    assert len(class_switches(url, size=3, pauses=(0, 0), tours=1)) == 3 * len(PAGES)


def test_memory_is_bounded_however_many_come_and_upload():
    """Kept whole, the twelve later uploads would take about 500 MB."""
    with server(THRESHOLD_LAB_MEMORY_MB="100") as (url, process), ExitStack() as staying:
        students, held = [staying.enter_context(Student(url, number, 100)) for number in range(8)], []
        for student in students:
            for _ in range(2):
                student.make_file()
                student.go_to("data")
                student.upload(student.name, student.file + student.file.partition(b"\n")[2] * 7_000)
                student.press("Use this data")
                held.append(megabytes(process))
        assert max(held[-4:]) < max(held[:4]) + 150, held
        students[0].go_to("")
        assert not students[0].boards


def test_an_upload_past_the_limit_is_refused_before_it_is_sent(url):
    with Visitor(url, "data") as visitor:
        with pytest.raises(requests.HTTPError, match="413"):
            visitor.send_file("huge.csv", b"", {"Content-Length": str(2**31)})
        visitor.go_to("")
        assert "Breast cancer demo" in visitor.text


@pytest.fixture
def private(tmp_path):
    """A file on the server that would load well, and ways to spell its path."""
    (path := tmp_path / "private.csv").write_text("label,p_confidential\nconfidential,0.9\nother,0.1\n")
    climbing = f"{'../' * 12}{path.as_posix().lstrip('/')}"
    return [str(path), path.as_uri(), climbing, climbing.removesuffix(".csv"), str(path.with_suffix(""))]


def test_no_link_upload_or_settings_file_names_a_path(url, private):
    names = ("data", "focus", "settings", "features", "view", "lesson", "file")
    for path in private:
        for page in ("", "learn"):
            with Visitor(url, page, urlencode(dict.fromkeys(names, path))) as visitor:
                assert visitor.link["data"] == "demo"
                assert "confidential" not in str(visitor.elements)
    with Visitor(url, "data") as visitor:
        for path in private:
            saved = json.loads(Settings().to_json()) | {
                "file": path,
                "read": {"truth": path, "encoding": path},
            }
            visitor.upload("settings.json", json.dumps(saved).encode(), "Saved settings")
            for content in (ROWS, path.encode()):
                visitor.upload(path, content)
                assert "confidential" not in str(visitor.elements)


def test_no_address_serves_a_file_of_the_server(url, private):
    def get(address):
        connection = HTTPConnection(urlsplit(url).netloc)  # which, unlike a browser, leaves ../ as it is
        connection.request("GET", address)
        with connection.getresponse() as response:
            body = response.read()
        connection.close()
        return body

    folders = ("", "/static", "/app/static", "/media", "/component", "/_stcore/bidi-components/board")
    for path in (*private, quote(private[2], safe="")):
        for folder in (*folders, f"/{PLOTLY_FILE}"):
            assert b"confidential" not in get(f"{folder}/{path}")
    assert b"st.navigation" not in get("/app.py") + get("/app/static/../app.py")
    assert get(f"/any{private[0]}/{PLOTLY_FILE}") == plotly_js().read_bytes()


def test_plotly_is_sent_compressed(url):
    with requests.get(f"{url}/{PLOTLY_FILE}", stream=True) as response:
        assert gzip.decompress(response.raw.read()) == plotly_js().read_bytes()


def test_a_page_under_another_name_cannot_connect(url):
    with (
        socket.create_connection(("127.0.0.1", urlsplit(url).port)) as local,
        pytest.raises(InvalidStatus, match="403"),
        connect("ws://another-name.test/_stcore/stream", sock=local),
    ):
        pass


def test_the_board_outlasts_a_dropped_connection_and_python_catches_up(page, url):
    port = harness.free_port()
    with relay(port, url):
        page.goto(f"http://127.0.0.1:{port}/data")
        upload(page, "mine.csv", ROWS)
        use_upload(page)

    page.get_by_role("dialog", name="Connection error").get_by_role("button", name="Close").click()
    expect(page.get_by_test_id("stDialog")).to_have_count(0)
    assert [on_screen(page)["tp"] for _ in drag(page, [0.15, 0.8])] == [3, 1]
    type_threshold(page, "0.31234")
    expect(live(page, "tp")).to_have_text("3")
    with relay(port, url):
        expect(live(page, "threshold")).to_have_text("0.31234")
        expect(page).to_have_url(re.compile(r"threshold=0\.31234$"))
        go_to(page, "Present")
        assert on_screen(page) == {"threshold": 0.31234, "tp": 3, "fp": 1, "fn": 0, "tn": 2}


@pytest.fixture
def proxied(url, tmp_path):
    """The dashboard behind nginx, set up as the manual says."""
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if not nginx and not os.environ.get("CI"):
        pytest.skip("this test needs nginx")
    location = re.search(r"```nginx\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    port, kinds = harness.free_port(), ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (tmp_path / "nginx.conf").write_text(
        f"""daemon off; master_process off; pid nginx.pid; events {{}}
        http {{
            access_log off; {" ".join(f"{kind}_temp_path {kind};" for kind in kinds)}
            server {{ listen 127.0.0.1:{port}; {location.replace("http://127.0.0.1:8501", url)} }}
        }}"""
    )
    address = f"http://127.0.0.1:{port}/lab"
    with harness.running([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"], f"{address}/"):
        yield address


def test_behind_nginx_under_a_path(page, proxied):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(f"{proxied}/present?data=spam&threshold=0.3")
    expect(live(page, "threshold")).to_have_text("0.30")
    go_to(page, "Data")
    upload(page, "mine.csv", ROWS + ROWS.partition(b"\n")[2] * 39_999)  # past nginx's own limit of 1 MB
    use_upload(page)
    assert [on_screen(page)["tp"] for _ in drag(page, [0.15, 0.8])] == [120_000, 40_000]
    expect(page).to_have_url(re.compile(rf"{proxied}/?\?data=file&visit=\w+&threshold=0\.[78]"))
    go_to(page, "Present")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download report").click()
    assert "mine.csv" in download.value.path().read_text()
    assert all(address.startswith((proxied, "blob:", "data:")) for address in requested)
