"""The gallery in Chromium, from files alone."""

import json
import os
import shutil

import pandas as pd
import pytest

from tests.report.study import AWKWARD
from tests.workflow.project import ROOT
from timingnets.procedures.tour_stops import STOPS
from timingnets.report.quoted import quoting_pages
from timingnets.trials.lookup import label_of

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}
LONE = "<i>Lone</i></script>"
ROWS = "table.claims > tbody > tr:visible"


@pytest.fixture(scope="module")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        sandbox = os.geteuid() != 0  # Chromium refuses it to root
        yield playwright.chromium.launch(executable_path=CHROMIUM, chromium_sandbox=sandbox)


@pytest.fixture
def page(browser):
    """It is offline, and fails the test on a script's error or on anything that does not load."""
    page, faults = browser.new_page(viewport=DESKTOP, offline=True), []
    page.on("pageerror", faults.append)
    page.on("request", lambda r: r.url.startswith("file:") or faults.append(r.url))
    page.on("requestfailed", lambda r: "ABORTED" in r.failure or faults.append(r.url))
    yield page
    page.close()
    assert faults == []


def tab_to(page, selector, most=30):
    for _ in range(most):
        page.keyboard.press("Tab")
        if page.evaluate("s => document.activeElement.matches(s)", selector):
            return
    pytest.fail(f"the keyboard does not reach {selector}")


def test_the_front_page_opens_with_the_readmes_sentences(page, default, default_plan):
    readme = quoting_pages(default_plan.config)[ROOT / "README.md"]
    page.goto((default / "index.html").as_uri())
    assert "reconstructions" in page.inner_text("main > .lede")
    findings = page.locator("section .lede").all_inner_texts()
    assert len(findings) > 4 and all(finding in readme for finding in findings)
    assert page.locator("section img").first.bounding_box()["y"] < DESKTOP["height"]


def test_a_statement_is_counted_once_and_its_count_leads_to_it(page, default, default_plan):
    own = [c for c in default_plan.gallery.task["claims"] if c["study"] == "consolidation"]
    stated = [claim for claim in own if claim["origin"] == "source"]
    first = [claim["id"] for claim in stated if not claim["repeats"]]
    assert len(first) < len(stated) < len(own)
    page.goto((default / "index.html").as_uri())
    assert f"We test {len(first)} statements" in page.inner_text("#study-consolidation .count")
    page.goto((default / "gallery/studies/consolidation.html").as_uri())
    counts, shown = page.locator(".counts a[href*='origin=source']"), []
    for count, address in counts.evaluate_all("all => all.map(a => [+a.text, a.href])"):
        page.goto(address)
        assert page.locator(ROWS).count() == count
        shown += page.locator(ROWS).evaluate_all("rows => rows.map(row => row.id)")
    assert sorted(shown) == sorted(f"claim-{name}" for name in first)


def test_each_menu_counts_the_rows_that_it_would_show(page, default):
    claims = pd.read_csv(default / "claims.csv")
    page.goto((default / "gallery/claims.html").as_uri() + "?study=consolidation")
    page.fill("input[name=words]", "spiking")
    for menu in "verdict", "basis":
        for value in "", *claims[menu].unique():
            promised = page.text_content(f"select[name={menu}] option[value='{value}']")
            page.select_option(f"select[name={menu}]", value)
            assert promised.endswith(f"({page.locator(ROWS).count()})")
        page.select_option(f"select[name={menu}]", index=1)
    page.goto((default / "gallery/claims.html").as_uri() + "?words=differs")
    assert page.locator(ROWS).count() == sum(claims.verdict == "differs")
    page.fill("input[name=words]", "scalar property")
    assert page.locator("#claim-net_is_scalar").is_visible()


def test_the_keyboard_alone_filters_claims(page, default):
    claims = pd.read_csv(default / "claims.csv")
    page.goto((default / "gallery/claims.html").as_uri())
    tab_to(page, "input[name=words]")
    page.keyboard.insert_text(claims.id[0].upper())
    assert 1 <= page.locator(ROWS).count() < 10
    tab_to(page, "button[type=reset]")
    page.keyboard.press("Enter")
    page.wait_for_selector(f"output:text('{len(claims)} of {len(claims)} shown')")
    for _ in range(4):
        page.keyboard.press("Shift+Tab")
    page.keyboard.press("d")
    assert page.locator(ROWS).count() == sum(claims.verdict == "differs") > 0


def test_the_keyboard_reaches_a_sources_figure_and_copies_its_yaml(page, default):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto((default / "index.html").as_uri())
    tab_to(page, "a[href='#study-reservoir']", most=15)
    page.keyboard.press("Enter")
    tab_to(page, "#reservoir_information a", most=6)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    tab_to(page, "figure:target a[href$='.yaml']")
    tab_to(page, "figure:target summary")
    page.keyboard.press("Enter")
    tab_to(page, "figure:target button", most=1)
    page.keyboard.press("Enter")
    page.wait_for_selector("figure:target output:text('Copied')")
    saved = (default / "gallery/yaml/reservoir_information.yaml").read_text()
    assert "experiments:" in saved and page.evaluate("navigator.clipboard.readText()") == saved


def test_the_keyboard_reads_a_measurement_of_the_battery(page, own):
    page.goto((own / "results/index.html").as_uri())
    assert page.inner_text(".battery tbody th") == LONE
    page.focus(".battery a")
    page.keyboard.press("Enter")
    page.wait_for_selector("dt:target + dd:has-text('Measured')")


def test_a_users_model_stands_beside_another_in_every_procedure(page, own):
    page.goto((own / "results/gallery/compare.html").as_uri())
    diffusion = label_of("diffusion")
    page.select_option("select[name=first]", label=LONE)
    page.select_option("select[name=second]", label=diffusion)
    page.reload()

    def columns(title):
        return page.locator(f"section:has(h2:text-is('{title}')) .beside > div")

    for stop in STOPS.values():
        assert columns(stop.title).locator("h3").all_inner_texts() == [LONE, diffusion]
        assert columns(stop.title).last.locator("polyline").count()
    assert "cannot do" in columns("Bisection").first.inner_text()
    assert "Peak near the interval" in columns("Battery").first.inner_text()
    assert "Not run" in columns("Peak").first.inner_text()  # the experiment `timers`
    assert columns("Peak").nth(1).locator("polyline").count()
    # Its output is the time since the cue, over 100.
    data = json.loads(page.text_content("#Data"))
    model = [own["name"] for own in data["models"]].index(LONE)
    row = [own["title"] for own in data["rows"]].index("Fixed interval")
    (cell,) = (own for own in data["cells"] if (own["model"], own["row"]) == (model, row))
    assert cell["curves"][0]["mean"] == [step / 100 for step in range(1, 61)]


def test_nothing_is_wider_than_a_phone(page, default, own):
    page.set_viewport_size(PHONE)
    names = "index", "gallery/claims", "gallery/studies/lens", "gallery/manual/docs/claims"
    mine = own / "results/index.html", own / "results/gallery/compare.html"
    for path in (*(default / f"{name}.html" for name in names), *mine):
        page.goto(path.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path


def test_a_users_text_stays_text_and_each_dot_lies_as_its_verdict_says(page, own):
    page.goto((own / "results/index.html").as_uri())
    assert page.title() == page.inner_text("h1") == page.inner_text(".lede") == AWKWARD
    for part in ".caption", "#claim-holds th", "#claim-fails th", ".unclaimed dt":
        assert AWKWARD in page.inner_text(part)
    for claim, is_inside in ("holds", True), ("fails", False):
        dot, band = (page.locator(f"#claim-{claim} {s}").first for s in ("circle", "rect"))
        assert (dot.bounding_box()["x"] > band.bounding_box()["x"]) == is_inside
