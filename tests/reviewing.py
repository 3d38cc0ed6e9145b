"""A small repository with one false sentence, and the steps of a review of it."""

import json
import re
from hashlib import sha256

from support import report, run

FOLDER = "skillcheck-reviews"
FILE = f"{FOLDER}/claude-md-{sha256(b'CLAUDE.md').hexdigest()[:6]}.jsonl"
PRESS = '''\
import os

MAX_LOAD = 40


def press_fruit(fruit, depth=4):
    """Tries three times."""
    for attempt in range(1):
        squeeze(fruit, "hard")  # gently
    return fruit


def rinse_vat(vat):
    return vat.drain()
'''
FALSE = "`press_fruit` tries three times before it gives up."
TRUE = "`rinse_vat` drains the vat."
ADVICE = "Be kind to the trees."
QUOTE = {"file": "orchard/press.py", "line": 8, "text": "for attempt in range(1):"}


def document(*passages):
    return "\n\n".join(["# Notes", *passages]) + "\n"


def plant(repo):
    repo.commit({"orchard/press.py": PRESS, "CLAUDE.md": document(ADVICE, TRUE, FALSE)})
    return repo


def replace_in(repo, name, old, new):
    assert old in repo.read(name)
    repo.write({name: repo.read(name).replace(old, new)})


def queue(*arguments):
    return json.loads(run("review", "--format", "json", *arguments).stdout)["passages"]


def waiting(*arguments):
    return [passage["text"].strip() for passage in queue(*arguments)]


def ids(*arguments):
    return {passage["text"].strip(): passage["id"] for passage in queue(*arguments)}


def at(lines, name="CLAUDE.md"):
    """An id as the prompt teaches it."""
    id = re.search(rf"(?m)^## Document (\w+): {re.escape(name)}$", run("review").stdout)[1]
    return f"{id}:{lines}"


def names():
    content = json.loads(run("review", "--format", "json").stdout)
    return {name["subject"]: name["id"] for name in content["names"]}


def stored(repo):
    return [json.loads(line) for line in repo.read(FILE).split("\n")[1:] if line]


def objection(id, **changes):
    proof = {"words": "three times", "why": "The loop runs once.", "quotes": [QUOTE]}
    return {"id": id, "verdict": "false", **proof, **changes}


def record(*answers, arguments=(), **bulk):
    given = json.dumps({"answers": answers, **bulk})
    return run("review", "--record", "-", *arguments, input=given)


def review_all(**changes):
    known = ids()
    done = record(objection(known.pop(FALSE), **changes), holds=list(known.values()))
    assert done.returncode == 0, done.stdout


def contradicted(*arguments):
    return [f for f in report(*arguments)["findings"] if f["rule"] == "contradicted"]
