"""Writes docs/rules/ from the rules' docstrings. A test fails when the pages are out of date."""

from pathlib import Path

from skillcheck import checks

FOLDER = Path(__file__).parent / "rules"
_NOTICE = "<!-- Generated from the rules' docstrings by `make docs`. -->"


def pages() -> dict[str, str]:
    result = {
        f"{rule}.md": f"{_NOTICE}\n# {rule}\n\n{checks.documentation(rule)}\n"
        for rule in checks.RULES
    }
    rows = "".join(f"| [{rule}]({rule}.md) | {checks.summary(rule)} |\n" for rule in checks.RULES)
    opening = "`skillcheck explain RULE` prints the same pages."
    result["README.md"] = (
        f"{_NOTICE}\n# Rules\n\n{opening}\n\n| Rule | Reported when |\n|---|---|\n{rows}"
    )
    return result


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, text in pages().items():
        (FOLDER / name).write_text(text, encoding="utf-8")
