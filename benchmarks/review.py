"""How well `qiyao review` finds what the drafts of corpus/drafts hold, over pairs of a draft and a code."""

import json
from collections import Counter, defaultdict
from pathlib import Path

import typer

import qiyao
from qiyao.contracts.review.rules import REVIEW_RULES

DRAFTS = Path(__file__).parents[1] / "corpus" / "drafts"


def row(name: str, counts: Counter[str]) -> str:
    right, false, missed = counts["right"], counts["false"], counts["missed"]
    return f"| {name} | {right} | {false} | {missed} | {200 * right / (2 * right + false + missed):.1f} |"


def main(drafts: Path = DRAFTS, model: Path | None = None, errors: bool = False):
    """`--errors` lists each wrong pair. Once they have been read, the drafts are no longer a clean test."""
    by_code, declared = defaultdict(Counter), Counter()
    for line in (drafts / "expected.jsonl").read_text("utf-8").splitlines():
        expected = json.loads(line)
        review = qiyao.review(drafts / f"{expected['id']}.txt", expected["we_are"], model=model)
        wanted = {finding["code"] if isinstance(finding, dict) else finding for finding in expected["findings"]}
        found = {finding.code for finding in review.findings} & REVIEW_RULES.keys()
        for code in sorted(wanted | found):
            outcome = "missed" if code not in found else "right" if code in wanted else "false"
            by_code[code][outcome] += 1
            is_doubtful = all(finding.doubtful for finding in review.findings if finding.code == code)
            is_unjudged = not review.our_side or any(r.startswith(REVIEW_RULES[code].name) for r in review.unjudged)
            declared[outcome] += is_unjudged if outcome == "missed" else is_doubtful
            if errors and outcome != "right":
                print(expected["id"], outcome, code)
    total = sum(by_code.values(), Counter())
    print("| Code | Right | False | Missed | F1 |\n|---|---|---|---|---|")
    print(*(row(f"`{code}`", by_code[code]) for code in REVIEW_RULES if code in by_code), row("All", total), sep="\n")
    print(f"Marked doubtful: {declared['right']} right and {declared['false']} false findings.")
    print(f"Of the missed, {declared['missed']} had their rule listed as unjudged.")


if __name__ == "__main__":
    typer.run(main)
