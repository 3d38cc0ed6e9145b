"""`skillcheck claims --format html` in a real browser."""

import json
import re

import pytest
from browser import CHROMIUM, chromium
from pages import claim, page_of
from playwright.sync_api import expect
from reviewing import names, plant, replace_in, review_all
from support import run

from skillcheck.model import CodeLine, Evidence, Excerpt, Finding, Fix, Objection, Passage, Reread

MARKUP = (
    '</script><script>document.title="x"</script><img src="a.png" onerror="alert(1)">'
    "<!--<style>*{display:none}</style> $script [a](javascript:alert(1)) ![b](b.png) &lt;"
)


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("chromium is not on the path")
    with chromium() as started:
        yield started


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page, which must raise no error, break no policy and ask for no other file."""
    file, complaints, pages = tmp_path / "claims.html", [], []

    def opened(html=None, address="", **options):
        file.write_text(html or run("claims", "--format", "html").stdout, encoding="utf-8")
        page = browser.new_page(**options)
        pages.append(page)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda complaint: complaints.append(complaint))
        page.on(
            "request", lambda sent: sent.url.startswith(file.as_uri()) or complaints.append(sent)
        )
        page.goto(file.as_uri() + address)
        return page

    yield opened
    for page in pages:
        page.close()
    assert complaints == []


@pytest.fixture
def two_files(drifted):
    drifted.commit({"AGENTS.md": "See `orchard/press.py`.\n\nIt uses `orchard/tank.py`.\n"})


def address(page):
    return page.evaluate("location.hash")


def subject(page):
    return page.locator(".subject").first


def style(locator, name, pseudo=None):
    return locator.evaluate("(e, [n, p]) => getComputedStyle(e, p)[n]", [name, pseudo])


def test_choosing_a_claim_shows_the_code_the_commit_and_the_fix(drifted, visit):
    page = visit()
    page.get_by_role("button", name="press.py:2: false").click()
    for _ in range(2):  # the address keeps the choice
        shown = page.locator(".claim").first
        expect(shown.locator(".cited")).to_have_text("check(layout)")
        expect(shown).to_contain_text(f'moved by "Drift" commit {drifted.commits[1][:8]}')
        expect(shown.locator("ins")).to_have_text("press.py:4")
        page.reload()


def test_the_overview_is_worst_first_and_follows_the_filters(two_files, visit):
    page = visit()
    rows, marks = page.locator(".file:visible"), page.locator("article .mark:visible")
    expect(rows.locator("b")).to_have_text(["CLAUDE.md", "AGENTS.md"])
    expect(page.locator("h1")).to_contain_text("3 of")
    page.get_by_label("Rule").select_option("missing-path")
    expect(rows.locator(".counts")).to_contain_text(["1 false", "2 name only"])
    rows.last.click()
    expect(marks).to_have_text(["orchard/press.py", "orchard/tank.py"])
    page.get_by_role("checkbox", name="Name only").uncheck()
    expect(rows.locator("b")).to_have_text(["CLAUDE.md"])
    expect(marks).to_have_text(["orchard/vat.py"])
    page.get_by_role("checkbox", name="False").uncheck()
    expect(page.get_by_text("Nothing matches")).to_be_visible()


def test_a_false_claim_shows_old_code_whole_signatures_and_what_to_do(repo, visit):
    parameters = "".join(f"    crate_{n}: int,  # {'deep ' * 50}\n" for n in range(20))
    kept = f"def fill_vat(\n{parameters}    last_crate: int,\n):\n    pass\n"
    text = "Call `drain_vat()`.\n\n```python\nfrom vat import fill_vat\nfill_vat(depth=1)\n```\n"
    repo.commit({"vat.py": kept + "\n\ndef drain_vat(tap):\n    return tap\n", "CLAUDE.md": text})
    repo.commit({"vat.py": kept})
    run("claims", "--format", "html")  # the second run takes its verdicts from the cache
    page = visit()
    page.keyboard.press("f")
    shown = page.locator(".claim").first
    expect(shown.locator(".cited")).to_have_text("def drain_vat(tap):")
    expect(shown).to_contain_text(f"had it at {repo.commits[0][:8]}")
    expect(shown).to_contain_text("skillcheck: ignore missing-symbol")
    page.keyboard.press("f")
    expect(shown.locator(".excerpt")).to_contain_text("last_crate")
    assert shown.locator(".excerpt").evaluate("e => e.scrollWidth <= e.clientWidth")


def test_a_file_that_lacks_a_name_shows_the_most_similar_one(repo, visit):
    code = "DEPTH = 4\n" * 30 + "def fill_vats():\n    pass\n"
    repo.commit({"vat.py": code, "CLAUDE.md": "```python\nfrom vat import fill_vat\n```\n"})
    page = visit()
    page.keyboard.press("f")
    expect(page.locator(".cited").first).to_have_text("def fill_vats():")


def test_back_and_forward_return_to_each_choice(two_files, visit):
    page = visit()
    for name in ("orchard/vat.py: false", "plan_press: false"):
        page.get_by_role("button", name=name).click()
    page.get_by_role("link", name="AGENTS.md").click()
    for step, expected in [
        (page.go_back, "plan_press"),
        (page.go_back, "orchard/vat.py"),
        (page.go_forward, "plan_press"),
    ]:
        step()
        expect(subject(page)).to_have_text(expected)
        expect(page.locator(".chosen")).to_be_visible()


def test_a_link_outlasts_edits_or_says_that_it_did_not(visit):
    def page_with(text, path="CLAUDE.md"):
        ends = [found.end() for found in re.finditer("vat|tap", text)]
        claims = (claim(text[:end], text[end - 3 : end], file=path) for end in ends)
        return page_of(text, *claims, path=path)

    text = "# One\n\nFill the vat.\n\nRinse the vat.\n\n# Two\n\nRinse the vat.\n"
    page = visit(page_with(text))
    page.locator("article .mark").last.click()
    link = address(page)
    longer = "A tap, a vat.\n\nRinse the vat.\n\n" + text
    for html, line, notice in [
        (page_with(longer), 13, "^$"),
        (page_with(longer, "AGENTS.md"), 13, "^$"),
        (page_with(text.replace("Rinse", "Wash")), 9, "has changed"),
    ]:
        page = visit(html, link)
        expect(page.locator(".facts").first).to_contain_text(f"line {line}")
        expect(page.locator("#notice")).to_have_text(re.compile(notice))
    page = visit(page_with("A tap."), link)
    expect(page.locator("#notice")).to_contain_text("vat, a claim that is no longer here")
    expect(page.locator(".chosen")).to_have_count(0)


def test_a_copied_link_has_the_claim_and_no_filter(visit):
    html = page_of("A vat.", claim("A vat.", "vat"))
    page = visit(html, "#q=vat&hide=refuted", permissions=["clipboard-read", "clipboard-write"])
    page.keyboard.press("j")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    link = page.evaluate("navigator.clipboard.readText()")
    assert re.fullmatch(r"file:.*html#file=CLAUDE\.md&claim=vat&at=[\w.]+", link)


def test_the_page_names_its_commit(drifted, visit):
    for _ in range(2):  # its own earlier page is no change
        run("claims", "--format", "html", "--output", "claims.html")
    state = visit(drifted.read("claims.html")).locator(".eyebrow")
    expect(state).to_have_text(re.compile(f"at {drifted.commits[1][:8]}$"))
    drifted.write({"orchard/tank.py": ""})
    expect(visit().locator(".eyebrow")).to_contain_text("with uncommitted changes")


def test_the_search_finds_names_and_prose_in_every_document(two_files, visit):
    page = visit()
    page.keyboard.press("/")
    page.keyboard.type("TANK.py")
    expect(page.locator(".file b")).to_have_text(["AGENTS.md"])
    page.keyboard.press("Enter")
    expect(subject(page)).to_have_text("orchard/tank.py")
    page.get_by_role("searchbox").fill("plan_press. It is")
    expect(page.locator("#overview-title")).to_have_text("In 1 passage of 1 file")
    page.locator(".hits a").click()
    expect(page.locator("p.chosen")).to_contain_text("It is checked")
    lit = page.evaluate("[...CSS.highlights.get('hit')].map(String)")
    assert lit == ["plan_press. It is"]
    page.get_by_role("searchbox").fill("tank(*")
    expect(page.get_by_text("Nothing matches")).to_be_visible()


def test_filters_outlast_a_reload_and_the_counts_agree(visit):
    text = "`orchard.press` and `vat` and `tap`"
    claims = [claim(text, name) for name in ("orchard.press", "press")]
    claims += [claim(text, "vat", "refuted"), claim(text, "tap", "unknown", rule="missing-path")]
    page = visit(page_of(text, *claims))
    expect(page.locator("#position")).to_have_text("– of 4")
    page.get_by_role("checkbox", name="False").uncheck()
    page.get_by_label("Rule").select_option("missing-symbol")
    page.get_by_role("searchbox").fill("press")
    page.get_by_role("button", name="Previous").click()
    page.reload()
    expect(page.get_by_role("checkbox", name="False")).not_to_be_checked()
    expect(page.get_by_label("Rule")).to_have_value("missing-symbol")
    expect(page.get_by_role("searchbox")).to_have_value("press")
    expect(page.locator("#filters output:visible")).to_have_text(["0", "0", "0", "0", "2"])
    expect(page.locator(".counts")).to_have_text("2 name only")
    expect(page.locator("#position")).to_have_text("2 of 2")


def test_it_works_by_keyboard(two_files, visit):
    page = visit()
    for keys, chosen in [
        ("f", "orchard/vat.py"),
        ("j", "plan_press"),
        ("k", "orchard/vat.py"),
        ("f f F", "plan_press"),
        ("] Tab Enter", "orchard/press.py"),
        ("Escape Tab Enter", "orchard/tank.py"),
    ]:
        for key in keys.split():
            page.keyboard.press(key)
        expect(subject(page)).to_have_text(chosen)
        expect(page.locator("#detail")).to_be_focused()
    expect(page.locator("#detail")).to_contain_text("This name exists.")
    page.keyboard.press("Escape")
    expect(page.locator("#guide")).to_be_visible()
    expect(page.locator(":focus")).to_have_text("orchard/tank.py")


def test_a_narrowed_page_says_so(two_files, visit):
    expect(visit().locator("#summary")).not_to_contain_text("Filtered")
    page = visit(run("claims", "--format=html", "--about", "vat.py", "--verdict=refuted").stdout)
    expect(page.locator("h1")).to_contain_text("Filtered: 1 of 1 claim")
    expect(page.locator("#selection code")).to_have_text("--about vat.py --verdict refuted")
    expect(page.locator("article .mark")).to_have_text(["orchard/vat.py"])


@pytest.mark.parametrize("settings", ["", "strict = true"])
def test_an_unaccounted_name_is_a_question(repo, visit, settings):
    text = "Call `shake_branches()`.\n\nThen call `shake_branches()` again.\n"
    repo.commit({"vat.py": "DEPTH = 4\n", "CLAUDE.md": text, "skillcheck.toml": settings})
    page = visit()
    expect(page.locator("h1")).to_have_text("2 claims in 1 file, none proved false, 2 unaccounted")
    expect(page.locator("#coverage")).to_contain_text("1 question")
    page.keyboard.press("u")
    expect(page.locator("#detail")).to_contain_text("skillcheck review --names")


def test_outcomes_differ_by_more_than_colour_and_a_name_proves_little(visit):
    text = "one two three four five"
    page = visit(
        page_of(
            text,
            claim(text, "one"),
            claim(text, "two", depth="statement"),
            claim(text, "three", "unknown"),
            claim(text, "four", "unknown", unaccounted=True),
            claim(text, "five", "refuted"),
        )
    )
    lines = [style(mark, "textDecorationStyle") for mark in page.locator("article .mark").all()]
    assert lines == ["solid", "double", "dotted", "dashed", "wavy"]
    expect(page.locator("#coverage")).to_contain_text("1 statement proved")


def test_answers_show_their_evidence_and_only_supported_ones_count(visit):
    text = "one\n\ntwo\n\n| three |\n|---|\n\n- four\n\nfive\n"
    quote = Evidence("the loop", "vat.py", 2)
    objection = Objection(words="three", why="It runs once.", replaces="three", replacement="one")
    answers = {
        1: {},
        3: {"answer": "holds", "evidence": (quote,)},
        5: {"answer": "false", "objections": (objection,)},
        8: {},
        10: {"answer": "holds"},
    }
    passages = [
        Passage(file="CLAUDE.md", line=line, end_line=line, text="", **fields)
        for line, fields in answers.items()
    ]
    reread = Reread(file="CLAUDE.md", line=8, end_line=8, evidence=(Evidence("rinse changed"),))
    excerpts = {CodeLine(None, "vat.py", 2): Excerpt(1, ("def f():", "    loop()"), 2)}
    page = visit(page_of(text, _passages=passages, reread=(reread,), _excerpts=excerpts))
    blocks = page.locator(".text :is(p, th)").all()
    hatched = ["repeating" in style(block, "backgroundImage") for block in blocks]
    assert hatched == [True, False, False, True, True]
    expect(page.locator("article header")).to_contain_text(
        "Of 5 passages, 2 answered, 1 held without evidence, 2 unread."
    )
    expect(page.locator("#worst")).to_contain_text("rinse changed")
    page.get_by_role("button", name="reviewed: holds").click()
    expect(page.locator(".cited")).to_have_text("loop()")
    page.get_by_role("button", name="reviewed: false").click()
    expect(page.locator("#detail")).to_contain_text("It runs once.")
    expect(page.locator("#detail ins")).to_have_text("one")


def test_a_recorded_review_shows_its_quote_and_replacement_until_it_lapses(repo, visit):
    plant(repo)
    review_all(replacement="once")
    page = visit()
    page.keyboard.press("f")
    expect(page.locator("#detail .fix > *")).to_have_text(["three times", "once"])
    expect(page.locator(".cited").first).to_have_text("for attempt in range(1):")
    page.get_by_role("button", name="reviewed: holds").click()
    expect(page.locator(".cited")).to_have_text("def rinse_vat(vat):")
    replace_in(repo, "orchard/press.py", "vat.drain()", "vat.fill()")
    expect(visit().get_by_role("button", name="answer lapsed")).to_be_visible()


def test_answered_names_show_their_reason_or_their_replacement(repo, visit):
    text = "Call `shake_branches()`.\n\nThen call `empty_barrel()`.\n"
    repo.commit({"vat.py": "def drain_vat():\n    pass\n", "CLAUDE.md": text})
    ids = {name.removesuffix("()"): id for name, id in names().items()}
    answers = [
        {"id": ids["shake_branches"], "is": "external", "why": "The harvester has it."},
        {"id": ids["empty_barrel"], "is": "false", "why": "Invented.", "replacement": "drain_vat"},
    ]
    assert run("review", "--record", "-", input=json.dumps({"names": answers})).returncode == 0
    page = visit()
    page.keyboard.press("j")
    expect(page.locator("#detail")).to_contain_text("The harvester has it.")
    page.keyboard.press("j")
    expect(page.locator("#detail ins")).to_have_text("drain_vat")


def test_right_to_left_text_has_its_own_direction(visit):
    text = "`press_fruit_and_more()` يعصر الثمار\n\n- שלום עולם vat\n\nThe word שלום.\n"
    page = visit(page_of(text))
    directions = [style(block, "direction") for block in page.locator(".text :is(p, ul)").all()]
    assert directions == ["rtl", "rtl", "rtl", "ltr"]
    assert style(page.locator(".text code"), "direction") == "ltr"


def test_a_phone_has_files_and_controls_in_reach(two_files, visit):
    page = visit(viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True)
    expect(page.get_by_role("checkbox", name="False")).to_be_in_viewport()
    page.get_by_role("link", name="CLAUDE.md").tap()
    for name in ("Next", "Close", "Files and filters"):
        button = page.get_by_role("button", name=name)
        expect(button).to_be_in_viewport(ratio=1)
        button.tap()
    expect(page.get_by_role("link", name="AGENTS.md")).to_be_visible()


def test_a_narrow_dark_screen_shows_the_claim_beside_its_proof(visit):
    wide = "crate_" * 60
    text = f"{wide}\n\n```\n{wide}\n```\n\n| {wide} |\n|---|\n\n" + "More.\n\n" * 40 + "`vat`"
    html = page_of(text, claim(text, "vat", "refuted", reason=wide))
    page = visit(html, viewport={"width": 320, "height": 640}, color_scheme="dark")
    page.keyboard.press("f")
    mark, panel = (page.locator(name).bounding_box() for name in (".chosen", "#panel"))
    assert 0 <= mark["y"] < mark["y"] + mark["height"] <= panel["y"] < 600
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    dark = style(page.locator("body"), "backgroundColor")
    page.emulate_media(color_scheme="light")
    assert style(page.locator("body"), "backgroundColor") != dark


def test_markup_in_documents_code_and_messages_stays_text(visit):
    text = f"{MARKUP}\n\n```\n{MARKUP}\n```\n\n> ```\n> a\n> ::error::b ##[c] \u202e\udc80\n> ```"
    evidence = (Evidence(MARKUP, MARKUP, 1, MARKUP),)
    false = claim(text, MARKUP, "refuted", file=MARKUP, reason=MARKUP, evidence=evidence)
    finding = Finding(
        rule="missing-symbol",
        severity="warning",
        file=MARKUP,
        line=4,
        column=1,
        end_line=4,
        end_column=2,
        subject=MARKUP,
        message=MARKUP,
        evidence=evidence,
        fix=Fix(False, MARKUP),
    )
    excerpts = {CodeLine(None, MARKUP, 1): Excerpt(1, (MARKUP,), 1)}
    html = page_of(
        text, false, path=MARKUP, findings=(finding,), notes=(MARKUP,), _excerpts=excerpts
    )
    assert not any(piece in html for piece in ("\n::", "##[", "\u202e", "\udc80"))
    page = visit(html)
    page.keyboard.press("f")
    for selector in (".text > p", "article h2", ".path", ".subject", ".cited", "ins", "#notes li"):
        expect(page.locator(selector)).to_have_text(MARKUP)
    page.get_by_role("searchbox").fill(MARKUP)
    expect(page.locator(".hits mark").first).to_have_text(MARKUP)
    expect(page.locator("img, article a, body style")).to_have_count(0)
    expect(page.locator("script")).to_have_count(2)


def test_the_policy_blocks_a_script_that_is_not_the_pages_own(browser):
    page = browser.new_page()
    page.set_content(page_of("").replace("<body>", "<body><script>document.title='x'</script>"))
    expect(page.locator("body")).to_have_class("ready")
    assert "orchard" in page.title()
    page.close()


def test_a_repository_without_documents_or_with_an_unreadable_one_says_so(repo, visit):
    repo.commit({"orchard/vat.py": ""})
    expect(visit().locator("#notes")).to_contain_text("found no instruction files")
    repo.commit({"CLAUDE.md": bytes(range(256)) * 40})
    page = visit()
    expect(page.locator("#files")).to_contain_text("1 other finding")
    page.keyboard.press("f")
    expect(page.locator("#detail")).to_contain_text("This file was not checked")


def test_without_javascript_the_marked_documents_remain(two_files, visit):
    page = visit(java_script_enabled=False)
    expect(page.locator("article:visible")).to_have_count(2)
    expect(page.locator("article .refuted:visible")).to_have_count(3)
