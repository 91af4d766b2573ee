import pandas as pd
from playwright.sync_api import expect

import evaluator
from evaluator.inputs.examples.samples import SAMPLES
from tests.browser.harness import BARE, choose, drag, go_to, live, on_screen, settle, slider, type_threshold
from tests.browser.test_decide import answer, enter

ROWS = pd.read_csv(SAMPLES["fraud"].path)


def check_against_the_rows(page):
    shown, fraud = on_screen(page), ROWS.label == "fraud"
    cleared, acted = ROWS.p_fraud < shown["review_from"], ROWS.p_fraud >= shown["threshold"]
    reviewed = ~cleared & ~acted
    cells = "cleared_positives", "reviewed_positives", "tp", "cleared_negatives", "reviewed_negatives", "fp"
    counts = [(call & truth).sum() for truth in (fraud, ~fraud) for call in (cleared, reviewed, acted)]
    assert [shown[cell] for cell in cells] == counts
    cost = ROWS.amount[cleared & fraud].sum() + 2 * reviewed.sum() + 25 * (acted & ~fraud).sum()
    expect(page.locator('[data-reading="cost"]').first).to_have_text(f"${cost:,.0f}")
    return shown["review_from"], shown["threshold"]


def test_one_switch_adds_a_handle_that_lasts_until_it_is_switched_off(page, url):
    page.goto(f"{url}/decide?data=fraud&{BARE}")
    page.get_by_text("Costs", exact=True).click()
    enter(page, "A false alarm", "$25")
    choose(page, "Add a cost from a column", "A miss costs its amount")
    page.get_by_text("Review band", exact=True).click()
    enter(page, "A review", "2")
    expect(answer(page)).to_contain_text("over the best single threshold")
    settle(page)

    (first, top), (second, same) = (
        check_against_the_rows(page) for _ in drag(page, (0.5, 0.7), "Review from")
    )
    assert first < second < top == same
    settle(page)
    type_threshold(page, "0.00123")  # which pushes the lower handle along
    expect(live(page, "review_from")).to_have_text("0.00123")
    page.get_by_role("button", name="Move both handles").click()
    expect(page.get_by_role("button", name="The handles are there")).to_be_visible()
    cuts = check_against_the_rows(page)

    go_to(page, "Present")
    assert tuple(on_cuts(page)) == cuts
    go_to(page, "Decide")
    page.get_by_text("Review band", exact=True).click()
    expect(slider(page, "Review from")).to_have_count(0)
    assert on_screen(page)["threshold"] == cuts[1]


def on_cuts(page):
    return (float(live(page, name).inner_text()) for name in ("review_from", "threshold"))


def test_a_report_shares_both_handles(page, tmp_path):
    fraud = evaluator.evaluate_file(SAMPLES["fraud"].path).assume(
        cost_fp="$25", cost_fn="amount", cost_review=2
    )
    best = fraud.choose(["cost", "reviewed<=2%"])
    fraud.report(path := tmp_path / "report.html", best)
    page.goto(path.as_uri())
    assert check_against_the_rows(page) == (best.review_from, best.threshold)
    slider(page, "Review from").press("PageDown")
    assert check_against_the_rows(page)[0] < best.review_from
    page.get_by_role("button", name="Back to the decision").click()
    assert check_against_the_rows(page) == (best.review_from, best.threshold)


def test_diagnose_takes_either_cut(page, url):
    page.goto(f"{url}/diagnose?data=fraud&{BARE}&threshold=0.5&review_from=0.05")
    rows = pd.read_csv(SAMPLES["fraud"].path)
    frauds = rows.p_fraud[rows.label == "fraud"]
    assert on_screen(page)["fn"] == (frauds < 0.5).sum()
    settle(page)
    page.get_by_text("Acted on or reviewed").click()
    expect(live(page, "fn")).to_have_text(str((frauds < 0.05).sum()))
    type_threshold(page, "0.1")
    page.wait_for_url(lambda address: "review_from=0.1&threshold=0.5" in address)
