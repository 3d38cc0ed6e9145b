"""The documents of the HTML page: their text as written, and the marks on it."""

import random
import re
from html import unescape
from html.parser import HTMLParser

import pytest
from pages import claim, page_of


def article(html):
    return html.partition('<div class="text">')[2].partition("</article>")[0]


def shown(text):
    return unescape(re.sub("<[^>]*>", "", article(page_of(text))))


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
    after = article(html).partition("data-claims=")[2]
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


@pytest.mark.parametrize(
    "text",
    [
        "Edit __init__.py and _private_.",
        "Match src/**/*.py, tests/**/a and a*b*c, **boldly**.",
        "::error::x and ##[group] and #**#**[",
        "C:\\vats\\_old\\\\share, \\* and &amp; [a](b)",
        '<img\n  src="a.png"\n  alt="`x`"\n>',
        '<a\n  href="a"\n> text </a>',
        "<!-- one\ntwo -->",
        "שלום\u200f עולם",
    ],
)
def test_text_is_shown_as_written(text):
    assert shown(text).split() == text.split()
    assert not any(command in page_of(text) for command in ("\n::", "##["))


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        (
            "| a | b |\n|---|---|\n| one | `x | y` | three |\n| four | five |",
            "`x | y` | three |four",
        ),
        ("```bash title=run.sh\nls\n```", "bash title=run.sh"),
        ("make \\\nall", "make \\"),
    ],
)
def test_what_markdown_would_drop_is_kept(text, kept):
    assert kept in shown(text)


def test_stars_give_emphasis_unless_they_are_a_globs():
    assert "<strong>Note</strong>" in page_of("**Note** `src/**/*.py`")
    assert "<strong>" not in page_of("src/**/*.py or a/**/b")


def test_a_row_with_no_extra_cell_keeps_its_cells():
    assert "<td>x | y</td><td></td>" in page_of("a | b\n--|--\n| x \\| y |")


def test_list_items_keep_their_numbers():
    assert re.findall(r'value="(\d)"', article(page_of("1. a\n1. b\n5. c"))) == ["1", "1", "5"]


def test_no_word_or_sign_of_a_name_is_lost_whatever_the_markup():
    pieces = [
        "`",
        "\n",
        "\n\n",
        "> ",
        "- ",
        "|",
        "\n|-|\n",
        "a*",
        "a__",
        "\\",
        " ",
        "ab",
        "<b",
        "::",
    ]
    generator = random.Random(2)
    for _ in range(200):
        text = "".join(generator.choices(pieces, k=25))
        written, kept = (re.findall("[ab_*<]", each) for each in (text, shown(text)))
        assert kept == written, repr(text)
