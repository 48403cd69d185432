"""Input past each stated limit, and a long text below them, under a cap on memory and time. It needs Linux."""

import json
import os
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import pypdfium2
from PIL import Image

EXAMPLE = (Path(__file__).parents[1] / "examples/仓库租赁合同.txt").read_text("utf-8")
MEMORY, SECONDS = 2 * 2**30, 300
RUN = "import json, qiyao, sys; c = qiyao.extract(sys.argv[1]); print(json.dumps([c.status, c.problems]))"


def text(characters):
    return lambda path: path.write_text((EXAMPLE * (characters // len(EXAMPLE) + 1))[:characters], "utf-8")


def large_file(path):
    path.touch()
    os.truncate(path, 201 * 2**20)


def many_pages(path):
    pdf = pypdfium2.PdfDocument.new()
    for _ in range(2001):
        pdf.new_page(595, 842)
    pdf.save(path)


def zip_bomb(path):
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as package:
        package.writestr("[Content_Types].xml", "")
        with package.open("word/document.xml", "w") as part:
            for _ in range(1025):
                part.write(bytes(2**20))


INPUTS = {
    "201 MB.pdf": large_file,
    "2001 pages.pdf": many_pages,
    "5,000,001 characters.txt": text(5_000_001),
    "1025 MB unpacked.docx": zip_bomb,
    "156 megapixels.png": lambda path: Image.new("1", (12_500, 12_500)).save(path),
    "200,000 characters.txt": text(200_000),
    "2,000,000 characters.txt": text(2_000_000),
}


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))


with TemporaryDirectory() as folder:
    for name, make in INPUTS.items():
        make(path := Path(folder, name))
        with subprocess.Popen([sys.executable, "-c", RUN, path], stdout=subprocess.PIPE, preexec_fn=cap) as run:
            answer, usage = run.stdout.read(), os.wait4(run.pid, 0)[2]
        print(f"{name}: {usage.ru_utime + usage.ru_stime:.1f} s, {usage.ru_maxrss / 1024:.0f} MB, {json.loads(answer)}")
