"""Time every feature through every interface, on a small and a large input. It needs Linux.

python benchmarks/interfaces.py contracts LABELLED
python benchmarks/interfaces.py workers LABELLED
python benchmarks/interfaces.py news FILE...
"""

import json
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from shutil import make_archive
from tempfile import TemporaryDirectory

import typer
from rendering import FORMS
from timing import command, seconds, serving

import qiyao
from qiyao.onnx import THREADS_VARIABLE
from qiyao.training.formats import read_examples

app = typer.Typer()


def print_row(name, *times):
    shown = ("" if time is None else f"{1000 * time:.3g} ms" if time < 1 else f"{time:.3g} s" for time in times)
    print(f"| {name} |", " | ".join(shown), "|", flush=True)


def joined(texts, length):
    """One long contract, of whole texts."""
    return next(text for count in range(1, len(texts)) if len(text := "\n".join(texts[:count])) >= length)


def post(client, address, path):
    client.post(f"api/{address}?name={path.name}", content=path.read_bytes()).raise_for_status()


@app.command()
def contracts(labelled: Path):
    texts = [example.text for example in read_examples(labelled)]
    small = min((*texts, joined(texts, 4500)), key=lambda text: abs(len(text) - 5000))
    print("| Input | Python, warm | Command | HTTP, warm |\n|---|---|---|---|")
    with TemporaryDirectory() as name, serving(Path(name, "served")) as client:
        for form, length, runs in ("text", 60_000, 11), ("docx", 60_000, 11), ("pdf", 60_000, 11), ("scan", 15_000, 1):
            for text in small, joined(texts, length):
                (path,) = FORMS[form]([text], Path(name))
                jobs = (
                    partial(qiyao.extract, path),
                    partial(command, "extract", path),
                    partial(post, client, "extract", path),
                )
                for job in jobs[::2] if text is small else ():
                    job()  # to warm it
                print_row(
                    f"{form}, {len(text):,} characters", *(seconds(job, runs if text is small else 1) for job in jobs)
                )
    for count in 10, 1000:
        with TemporaryDirectory() as name:
            time_ledger([f"{text}\n{number}" for number, text in zip(range(count), cycle(texts))], Path(name))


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
