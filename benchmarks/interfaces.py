"""Time every feature through every interface, on a small and a large input. It needs Linux.

python benchmarks/interfaces.py contracts LABELLED
python benchmarks/interfaces.py papers LABELLED
python benchmarks/interfaces.py tables
python benchmarks/interfaces.py workers LABELLED
python benchmarks/interfaces.py news FILE...
"""

import json
import re
from datetime import date, timedelta
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from shutil import make_archive
from tempfile import TemporaryDirectory
from typing import Annotated

import openpyxl
import typer
from rendering import FORMS
from timing import command, seconds, serving

import qiyao
from qiyao.contracts.labels import CLAUSES
from qiyao.onnx import THREADS_VARIABLE
from qiyao.training.formats import read_examples

SMALL, LARGE = 5000, 60_000
OUR_NAME = "杭州远川科技有限公司"
HEADER = "| Input | Python, warm | Command | HTTP, warm |\n|---|---|---|---|"

app = typer.Typer()


def print_row(name, *times):
    shown = ("" if time is None else f"{1000 * time:.3g} ms" if time < 1 else f"{time:.3g} s" for time in times)
    print(f"| {name} |", " | ".join(shown), "|", flush=True)


def joined(texts, length):
    """Several contracts in one text."""
    return next(text for count in range(1, len(texts)) if len(text := "\n".join(texts[:count])) >= length)


def lengthened(examples, length):
    """One contract of about that length: a short one, with the others' clauses put in before its own."""
    short = next(example for example in examples if len(example.text) < 3000 and example.marked(CLAUSES))
    clauses = cycle(example.text[start:end] for example in examples for _, start, end in example.marked(CLAUSES))
    middle = short.text.rfind("\n", 0, min(start for _, start, _ in short.marked(CLAUSES))) + 1
    added = ""
    while len(short.text) + len(added) < length:
        added += next(clauses) + "\n"
    return short.text[:middle] + added + short.text[middle:]


def post(client, address, path):
    client.post(f"api/{address}?name={path.name}", content=path.read_bytes()).raise_for_status()


def post_form(client, address, **paths):
    files = {key: (path.name, path.read_bytes()) for key, path in paths.items()}
    client.post(f"api/{address}", files=files).raise_for_status()


@app.command()
def contracts(
    labelled: Path,
    forms: Annotated[str, typer.Option(help="Of the single files.")] = "text,docx,pdf,scan",
    files: Annotated[int, typer.Option(help="How many the large batch has.")] = 1000,
):
    examples = read_examples(labelled)
    texts = [example.text for example in examples]
    print(HEADER)
    with TemporaryDirectory() as name, serving(Path(name, "served")) as client:
        for form in forms.split(","):
            large, runs = (15_000, 1) if form == "scan" else (LARGE, 5)
            time_extract(form, lengthened(examples, SMALL), Path(name), client, runs, warm_up=True)
            time_extract(form, lengthened(examples, large), Path(name), client)
        time_extract("text", joined(texts, LARGE), Path(name), client, note=" of several contracts")
    for count in 10, files:
        with TemporaryDirectory() as name:
            time_ledger([f"{text}\n{number}" for number, text in zip(range(count), cycle(texts))], Path(name))


def time_extract(form, text, folder, client, runs=1, warm_up=False, note=""):
    (path,) = FORMS[form]([text], folder)
    in_python, posted = partial(qiyao.extract, path), partial(post, client, "extract", path)
    if warm_up:
        in_python()
        posted()
    times = (seconds(job, runs) for job in (in_python, partial(command, "extract", path), posted))
    print_row(f"{form}, {len(text):,} characters{note}", *times)


@app.command()
def papers(labelled: Path):
    """`review` and `compare`, from Word files to a Word file. In the later version, every tenth figure differs."""
    examples = read_examples(labelled)
    print(HEADER)
    with TemporaryDirectory() as name, serving(Path(name, "served")) as client:
        output = ["-o", Path(name, "paper.docx")]
        for length, runs in (SMALL, 3), (LARGE, 1):
            text = lengthened(examples, length)
            before, after = FORMS["docx"]([text, with_other_figures(text)], Path(name))
            reviewing = (
                partial(qiyao.review, before, "甲方"),
                partial(command, "review", before, "--we-are", "甲方", *output),
                partial(post_form, client, "review/docx?we_are=甲方", file=before),
            )
            comparing = (
                partial(compare_files, before, after),
                partial(command, "compare", before, after, *output),
                partial(post_form, client, "compare/docx", before=before, after=after),
            )
            for job, ways in ("review", reviewing), ("compare", comparing):
                print_row(f"`{job} -o`, {len(text):,} characters", *(seconds(way, runs) for way in ways))


def with_other_figures(text):
    changes = cycle([1, *[0] * 9])
    return re.sub("[0-9]+", lambda figure: str(int(figure[0]) + 1) if next(changes) else figure[0], text)


def compare_files(before, after):
    return qiyao.compare(qiyao.extract(before), qiyao.extract(after))


@app.command()
def tables(rows: Annotated[int, typer.Option(help="Of the large table.")] = 2000):
    """`import` of a table of contracts and of a payment for each, and the `report` on them."""
    print(HEADER)
    for count in 10, rows:
        with TemporaryDirectory() as name, serving(our_ledger(Path(name, "served"))) as client:
            ledger = ["--ledger", our_ledger(Path(name, "ledger"))]
            for path in save_tables(count, Path(name)):
                posted = seconds(partial(post_form, client, "import", file=path))
                run = command("import", path, *ledger)
                print_row(f"`import`, {count:,} {path.stem}", None, run.seconds, posted)
            got = seconds(lambda client=client: client.get("api/report.xlsx").raise_for_status())
            print_row("Their `report -o`", None, command("report", "-o", Path(name, "r.xlsx"), *ledger).seconds, got)


def our_ledger(path):
    with qiyao.Ledger(path, create=True) as ledger:
        ledger.configure(our_names=[OUR_NAME])
    return path


def save_tables(count, folder):
    contracts = [["合同编号", "合同名称", "供应商", "合同金额", "签订日期", "到期日期"]]
    payments = [["合同编号", "付款日期", "付款金额"]]
    for index in range(count):
        number, signed = f"HT-{index:06}", date(2025, 1, 1) + timedelta(index % 365)
        supplier = f"宁波第{index // 10}机械有限公司"
        contracts.append([number, "采购合同", supplier, 10_000 + index, signed, signed + timedelta(365)])
        payments.append([number, signed + timedelta(30), 3000 + index])
    for name, table in ("contracts", contracts), ("payments", payments):
        book = openpyxl.Workbook()
        for row in table:
            book.active.append(row)
        book.save(path := folder / f"{name}.xlsx")
        yield path


def time_ledger(texts, folder):
    (inputs := folder / "in").mkdir()
    FORMS["text"](texts, inputs)
    files, ledger = f"{len(texts):,} files", ["--ledger", folder / "ledger"]
    many = seconds(lambda: sum(1 for _ in qiyao.extract_many(inputs, jobs=2)))
    print_row(f"{files}, read", many, command("extract", inputs, "-o", folder / "a.jsonl").seconds, None)
    print_row(f"{files} to xlsx", None, command("extract", inputs, "-o", folder / "a.xlsx").seconds, None)
    with serving(folder / "served") as client:
        posted = seconds(partial(post, client, "contracts", Path(make_archive(str(inputs), "zip", inputs))))
        print_row(f"{files} into a ledger", None, command("add", inputs, *ledger).seconds, posted)
        for call, address in (["export", "-o", folder / "b.xlsx"], "api/export/xlsx"), (["due"], "api/due"):
            got = seconds(lambda address=address: client.get(address).raise_for_status())
            print_row(f"Its `{call[0]}`", None, command(*call, *ledger).seconds, got)


@app.command()
def workers(labelled: Path):
    """Each worker has one thread, so that one of them uses one core."""
    texts = [example.text for example in read_examples(labelled)]
    for count, jobs in (1000, 1), (1000, 2), (10_000, 2):
        with TemporaryDirectory() as folder:
            FORMS["text"](list(islice(cycle(texts), count)), Path(folder))
            run = command("extract", folder, "--format", "jsonl", "--jobs", jobs, **{THREADS_VARIABLE: "1"})
        print(
            f"{count:,} files, {jobs} workers: {run.seconds:.1f} s, and {run.megabytes:.0f} MB in the largest process"
        )


@app.command()
def news(labelled: list[Path]):
    """The files' texts, repeated."""
    texts = [json.loads(line)["text"].replace("\n", " ") for path in labelled for line in path.open("rb")]
    print(f"a mean text has {sum(map(len, texts)) / len(texts):.0f} characters")
    with TemporaryDirectory() as name, serving(Path(name, "ledger")) as client:
        runs = {}
        for count in 1, 30_000, 300_000:  # first, since a command's peak memory starts from this process's
            with (path := Path(name, "news.txt")).open("w", encoding="utf-8") as file:
                file.writelines(text + "\n" for text in islice(cycle(texts), count))
            runs[count] = command("events", path, "-o", Path(name, "events.jsonl"))
        for (count, run), times in zip(runs.items(), (21, 1, 0), strict=True):
            some = list(islice(cycle(texts), count))
            jobs = partial(find_events, some), partial(client.post, "api/events", json={"texts": some})
            in_python, posted = (seconds(job, times) if times else None for job in jobs)
            print_row(f"{count:,} news texts ({run.megabytes:.0f} MB)", in_python, run.seconds, posted)


def find_events(texts):
    return list(qiyao.events_many(texts))


if __name__ == "__main__":
    app()
