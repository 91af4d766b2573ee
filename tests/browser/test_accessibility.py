"""axe-core on each page, in the dark theme, and on the report, in the light one."""

from axe_playwright_python.sync_playwright import Axe

from tests.browser.harness import go_to, settle
from tests.browser.sharing import downloaded, open_offline


def serious_findings(page):
    return [
        (violation["id"], node["html"])
        for violation in Axe().run(page).response["violations"]
        for node in violation["nodes"]
        if violation["impact"] in ("serious", "critical")
    ]


def test_no_page_has_a_serious_finding(page, url, tmp_path):
    page.emulate_media(color_scheme="dark")
    page.goto(f"{url}/?data=churn")
    for title in ("Explore", "Data", "Decide", "Diagnose", "Compare", "Learn", "Present"):
        go_to(page, title)
        assert not serious_findings(page), title

    page.get_by_role("button", name="Export").click()
    page.get_by_role("tab", name="Code").wait_for()
    settle(page)
    assert not serious_findings(page)

    report = tmp_path / "report.html"
    report.write_bytes(downloaded(page, page.get_by_role("button", name="Download report")))
    page.emulate_media(color_scheme="light")
    open_offline(page, report)
    assert not serious_findings(page)


def test_nor_do_the_empty_states_and_the_words(page, url):
    page.goto(f"{url}/compare?data=spam")
    page.get_by_text("Bring your own").wait_for()
    settle(page)
    assert not serious_findings(page)
    page.get_by_role("button", name="Compare the churn models").click()
    page.get_by_role("region", name="Each model").wait_for()

    go_to(page, "Present")
    page.get_by_role("button", name="Your words").click()
    page.get_by_label("Several cases are").wait_for()
    page.wait_for_function("!document.getAnimations().some((each) => each.playState === 'running')")
    assert not serious_findings(page)
