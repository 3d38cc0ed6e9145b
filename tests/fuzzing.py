"""Random documents for the extractors. `python tests/fuzzing.py SECONDS` runs for longer."""

import random
import re
import resource
import sys
import tempfile
import time
from pathlib import Path

import skillcheck
from skillcheck.errors import Unreadable
from skillcheck.instructions.extract import read_references
from skillcheck.instructions.references import Form
from skillcheck.packs import load_packs

FIXTURES = Path(__file__).parents[1] / "fixtures"
LINES = [
    line
    for suite in sorted(FIXTURES.glob("rules/*.txt"))
    for document in re.findall(
        r"(?ms)^--- \S+\.mdc?\n(.*?)(?=^--- |^=== |\Z)", suite.read_text("utf-8")
    )
    for line in document.split("\n")
    if len(line) < 200
]
NOISE = [
    *"`*_[](){}<>|\\\"'$@#:/.,-=~ \t\n\0§é🍎\u00a0\u0301İ²",
    "```",
    "\n\n",
    "> ",
    "- ",
    "<!--",
    "-->",
    "::",
    "..",
    "\n```bash\n",
    "\n```python\n",
    "0",
    "99999",
]


def random_document(chance):
    start = chance.randrange(len(LINES))
    text = "\n".join(LINES[start : start + chance.randrange(1, 14)] + chance.sample(LINES, 3))
    for _ in range(chance.randrange(10)):
        at = chance.randrange(len(text) + 1)
        text = text[:at] + chance.choice(["", *NOISE]) + text[at + chance.randrange(4) :]
    return text


def check_spans(text, packs):
    """Returns the number of references."""
    try:
        reading = read_references("CLAUDE.md", text, packs)
    except Unreadable:
        return 0
    document = reading.document
    assert len(document.plain) == len(text)
    for mention in reading.mentions:
        assert document.plain[mention.start : mention.end].replace("\n", " ") == mention.text
    for reference in reading.references:
        assert 0 <= reference.start < reference.end <= len(text)
        line, column = document.position(reference.start)
        assert (text.split("\n")[line - 1] + "\n")[column - 1] == reference.subject.text[0]
        assert reference.form is not Form.NAME or all(part.text for part in reference.parts)
        keywords = reference.arguments.keywords if reference.arguments else ()
        for token in filter(None, (*reference.parts, reference.assigned, *keywords)):
            assert is_written_at(document, token), (token, reference.form, reference.role)
    return len(reading.references)


def is_written_at(document, token):
    """A token may lose line breaks and emphasis, turn a backslash, or drop one before a space."""
    end = token.end + token.text.count(" ")
    if document.plain[token.start : end].replace("\\ ", " ") == token.text:
        return True
    spellings = zip(
        token.text, document.plain[token.start :], document.text[token.start :], strict=False
    )
    return token.end <= len(document.text) and all(
        ours in (plain, raw) or plain + ours in ("\n ", "* ", "\\/")
        for ours, plain, raw in spellings
    )


def main(seconds):
    """Each batch is also verified, against the code of one of the fixture cases."""
    sys.path.insert(0, str(FIXTURES))
    from suites import read_suite

    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    cases = [case for suite in sorted(FIXTURES.glob("rules/*.txt")) for case in read_suite(suite)]
    packs, deadline, count = load_packs(), time.monotonic() + seconds, 0
    while time.monotonic() < deadline:
        chance = random.Random(seed := time.time_ns())
        texts = [random_document(chance) for _ in range(300)]
        try:
            for text in texts:
                check_spans(text, packs)
            with tempfile.TemporaryDirectory() as folder:
                repository, roots = chance.choice(cases).build(Path(folder))
                repository.commit(
                    {f"{number}/AGENTS.md": text for number, text in enumerate(texts)}
                )
                skillcheck.verify(repo=repository.root, roots=roots)
        except Exception:
            print(f"seed {seed}, last document {text!r}")
            raise
        count += len(texts)
    print(f"{count} documents, no failure")


if __name__ == "__main__":
    main(float(sys.argv[1]))
