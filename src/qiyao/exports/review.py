"""A review for people: as a memo, or as comments in the draft's own Word file."""

from pathlib import Path

from qiyao.contracts.contract import Party
from qiyao.contracts.finding import SEVERITIES
from qiyao.contracts.review.result import Review, ReviewFinding
from qiyao.exports.files import write_whole
from qiyao.exports.paper import Line, Paper, Run, Section, write_paper
from qiyao.exports.places import Places, file_name

DISCLAIMER = "本意见由程序按规则生成，只查固定的几类问题，可能有遗漏，不是法律意见。"
DOUBT = "这里读得把握不大，请对照原文"
OPEN_QUESTION = "没能判断"


def write_review(review: Review, original: bytes, path: Path) -> Path:
    """A .docx is the original with comments, if that is a Word file which can take them. Anything else is a memo."""
    if path.suffix.lower() == ".docx":
        from qiyao.exports.word_comments import Comment, add_comments, open_word_file  # python-docx is slow to import

        if document := open_word_file(original):
            comments = [Comment(None, _overview(review))]
            for finding in review.findings:
                first, *others = finding.spans or [None]
                comments.append(Comment(first, _comment(finding)))
                comments += [Comment(span, f"另见“{finding.name}”的批注：{finding.message}") for span in others]
            for reason, spans in review.open_questions:
                comments += [Comment(span, f"【{OPEN_QUESTION}】{reason}") for span in spans]
            add_comments(document, review.text, comments)
            return write_whole(lambda draft: document.save(str(draft)), path)
    return write_paper(memo(review), path)


def our_side(review: Review) -> str:
    if not review.our_side:
        return "没有认出"
    us = Party(review.our_side, review)
    return f"{us.chinese}（{us.name.value}）" if us.name else us.chinese


def summary(review: Review) -> str:
    found = f"提出 {len(review.findings)} 条意见" if review.findings else "按规则没有发现问题"
    return f"{found}，另有 {len(review.unjudged)} 项没能判断" if review.unjudged else found


def opinion(finding: ReviewFinding) -> list[Line]:
    lines: list[Line] = [[Run(f"【{SEVERITIES[finding.severity]}】{finding.name}", "strong")], [Run(finding.message)]]
    if finding.doubtful:
        lines.append([Run(DOUBT, "alert")])
    if finding.provision:
        lines.append([Run(f"参见：{finding.provision}", "quiet")])
    return lines


def _comment(finding: ReviewFinding) -> str:
    lines = ["".join(run.text for run in line) for line in opinion(finding)]
    return "\n".join([*lines, f"建议：{finding.suggestion}"] if finding.suggestion else lines)


def unjudged_line(reason: str) -> str:
    return f"{OPEN_QUESTION}——{reason}"


def _overview(review: Review) -> str:
    unjudged = map(unjudged_line, review.unjudged)
    return "\n".join([f"我方：{our_side(review)}。{summary(review)}。", *unjudged, DISCLAIMER])


def memo(review: Review) -> Paper:
    places = Places(review)
    findings: list[list[list[Line]]] = [
        [[[Run(str(number))]], _quoted(finding.spans, places), opinion(finding), [[Run(finding.suggestion)]]]
        for number, finding in enumerate(review.findings, 1)
    ]
    questions: list[list[list[Line]]] = [
        [_quoted(spans, places), [[Run(reason)]]] for reason, spans in review.open_questions
    ]
    opening = [
        [Run("文件：", "strong"), Run(file_name(review))],
        [Run("我方：", "strong"), Run(our_side(review), "plain" if review.our_side else "alert")],
        [Run("结果：", "strong"), Run(summary(review) + "。")],
    ]
    sections = [
        Section("审查意见", {"序号": 7, "原文": 33, "问题": 33, "建议": 27}, findings),
        Section("没能判断的，请人工核对", {"原文": 40, "事项": 60}, questions),
    ]
    return Paper("合同审查意见", opening, sections, DISCLAIMER)


def _quoted(spans: tuple[tuple[int, int], ...], places: Places) -> list[Line]:
    runs = (run for s in spans for run in (Run(places.quote(*s)), Run(places.describe(*s), "quiet")))
    return [[run] for run in runs if run.text] or [[Run("（全文）", "quiet")]]
