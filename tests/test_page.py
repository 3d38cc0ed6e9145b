"""`skillcheck claims --format html`, as HTML and in a real browser."""

import random
from html.parser import HTMLParser
from pathlib import Path

import pytest
from browser import CHROMIUM, chromium
from playwright.sync_api import expect
from support import run

from skillcheck.model import (
    CheckedClaim,
    CodeLine,
    Evidence,
    Excerpt,
    Finding,
    Fix,
    Passage,
    Reread,
    Result,
    Source,
)
from skillcheck.report import render_claims

MARKUP = (
    '</script><script>document.title="x"</script><img src="a.png" onerror="alert(1)">'
    "<!--<style>*{display:none}</style> $script [a](javascript:alert(1)) ![b](b.png) &lt;"
)


def claim(text, subject, verdict="verified", **fields):
    """A claim at the last place where the subject stands."""
    start = text.rindex(subject)
    before, through = text[:start].split("\n"), text[: start + len(subject)].split("\n")
    return CheckedClaim(
        **{"rule": "missing-symbol", "file": "CLAUDE.md", **fields},
        line=len(before),
        column=len(before[-1]) + 1,
        end_line=len(through),
        end_column=len(through[-1]) + 1,
        subject=subject,
        verdict=verdict,
    )


def page_of(text, *claims, path="CLAUDE.md", **fields):
    sources = {path: Source(Path("orchard"), path, b"", text)}
    return render_claims("html", Result(claims=claims, _sources=sources, **fields))


class Marks(HTMLParser):
    """The marked text of each claim, by its index."""

    def __init__(self, html):
        super().__init__()
        self.texts, self.current = {}, []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.current = dict(attrs).get("data-claims", "").split()

    def handle_endtag(self, tag):
        self.current = []

    def handle_data(self, data):
        for index in map(int, self.current):
            self.texts[index] = self.texts.get(index, "") + data


@pytest.mark.parametrize(
    "text",
    [
        "vat and `vat`",
        "---\nname: vat\n---\n",
        "## vat **vat** ##",
        "> vat\n> - vat\n>   *vat*",
        "1. vat\n\n   ```vat\n   vat\n   \tvat\n   ```",
        "| vat | b |\n|---|---|\n| `vat \\| c` | vat |",
        "`vat\n  vat`",
        "😀 \\* &amp; \x00\u202e [vat](vat)",
        "<details>\n<summary>vat</summary>",
    ],
)
def test_a_mark_covers_its_own_words_and_no_namesake(text):
    html = page_of(text, claim(text, "vat"))
    assert Marks(html).texts == {0: "vat"}
    after = html.partition("data-claims=")[2].partition("</article>")[0]
    assert after.count("vat") == 1


def test_a_quote_loses_its_marks_but_an_example_keeps_them():
    html = page_of("> Rinse first.\n\n```\n> press\n>>> 1\n```\n")
    assert 'class="quoted">Rinse first.</p>' in html
    assert ">&gt; press&#10;&gt;&gt;&gt; 1</pre>" in html


def test_overlapping_claims_share_a_mark_and_a_false_one_stays_whole():
    text = "`orchard.press` then `rinse(crates, twice)` or `fill(vat, deep)`"
    verified = [claim(text, subject) for subject in ("orchard.press", "press")]
    call = [claim(text, "rinse(crates, twice)"), claim(text, "twice")]
    false = [claim(text, "fill(vat, deep)", "refuted"), claim(text, "deep")]
    assert list(Marks(page_of(text, *verified, *call, *false)).texts.values()) == [
        *["orchard.press"] * 2,
        "rinse(crates, )",
        "twice",
        *["fill(vat, deep)"] * 2,
    ]


def test_no_claim_is_lost_whatever_the_markup():
    pieces = ["`", "```", "\n", "\n\n", "> ", "- ", "# ", "|", "|-|", "**", "\\", "\t", "---", "ab"]
    generator = random.Random(1)
    for _ in range(150):
        text = "".join(generator.choices(pieces, k=30))
        starts = generator.sample(range(len(text) - 3), 4)
        claims = [claim(text, text[start : start + 3]) for start in starts]
        assert sorted(Marks(page_of(text, *claims)).texts) == [0, 1, 2, 3], repr(text)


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

    def opened(html=None, **options):
        file.write_text(html or run("claims", "--format", "html").stdout, encoding="utf-8")
        page = browser.new_page(**options)
        pages.append(page)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda complaint: complaints.append(complaint))
        page.on(
            "request", lambda sent: sent.url.startswith(file.as_uri()) or complaints.append(sent)
        )
        page.goto(file.as_uri())
        return page

    yield opened
    for page in pages:
        page.close()
    assert complaints == []


@pytest.fixture
def two_files(drifted):
    drifted.commit({"AGENTS.md": "See `orchard/press.py`.\n\nIt uses `orchard/tank.py`.\n"})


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
    rows, marks = page.locator("#files a:visible"), page.locator("article .mark:visible")
    expect(rows.locator("b")).to_have_text(["CLAUDE.md", "AGENTS.md"])
    expect(page.locator("h1")).to_contain_text("3 of")
    page.get_by_label("Rule").select_option("missing-path")
    expect(rows.locator(".counts")).to_contain_text(["1 false", "2 verified"])
    rows.last.click()
    expect(marks).to_have_text(["orchard/press.py", "orchard/tank.py"])
    page.get_by_role("checkbox", name="Verified").uncheck()
    expect(rows.locator("b")).to_have_text(["CLAUDE.md"])
    expect(marks).to_have_text(["orchard/vat.py"])
    page.get_by_role("checkbox", name="False").uncheck()
    expect(page.get_by_text("No claim matches")).to_be_visible()


def test_it_works_by_keyboard(two_files, visit):
    page = visit()
    for key, focused in [
        ("f", "orchard/vat.py"),
        ("j", "plan_press"),
        ("k", "orchard/vat.py"),
        ("]", "AGENTS.md"),
        ("Tab", "orchard/press.py"),
        ("Enter", "orchard/press.py"),
    ]:
        page.keyboard.press(key)
        expect(page.locator(":focus")).to_have_text(focused)
    expect(page.locator("#detail")).to_contain_text("This name exists.")
    page.keyboard.press("Escape")
    expect(page.locator("#guide")).to_be_visible()
    page.keyboard.press("f")
    expect(page.locator(":focus")).to_have_text("orchard/vat.py")


def test_the_commands_filters_narrow_the_page(two_files, visit):
    page = visit(run("claims", "--format", "html", "--about", "vat.py").stdout)
    expect(page.locator("article .mark")).to_have_text(["orchard/vat.py"])
    expect(page.locator("#files .counts")).to_have_text(["1 false"])


def test_verdicts_and_reviews_differ_by_more_than_colour(visit):
    text = "one\n\ntwo\n\n| three |\n|---|\n\n- four\n"
    answers = {1: None, 3: "holds", 5: "false", 8: None}
    passages = [
        Passage(file="CLAUDE.md", line=line, end_line=line, text="", answer=answer)
        for line, answer in answers.items()
    ]
    claims = claim(text, "one"), claim(text, "two", "unknown"), claim(text, "three", "refuted")
    reread = Reread(file="CLAUDE.md", line=8, end_line=8, evidence=(Evidence("rinse changed"),))
    page = visit(page_of(text, *claims, _passages=passages, reread=(reread,)))
    lines = [style(mark, "textDecorationStyle") for mark in page.locator("article .mark").all()]
    assert lines == ["solid", "dotted", "wavy"]
    blocks = page.locator(".text :is(p, th)").all()
    assert ["repeating" in style(b, "backgroundImage") for b in blocks] == [
        True,
        False,
        False,
        True,
    ]
    assert [style(block, "content", "::after").strip('"') for block in blocks] == [
        "none",
        "✓ reviewed: holds",
        "✗ reviewed: false",
        "↻ reread: its code changed",
    ]
    expect(page.locator("#coverage")).to_contain_text("2 of 4 passages")
    expect(page.locator("#worst")).to_contain_text("rinse changed")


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
        rule="contradicted",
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
