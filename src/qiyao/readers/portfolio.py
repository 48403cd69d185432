"""A PDF together with, if it is a portfolio, its members in other formats."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from qiyao.document import Document
from qiyao.errors import UnreadableError
from qiyao.readers.pdf import read_members
from qiyao.readers.pdf.files import Refused
from qiyao.readers.progress import Progress


def read_portfolio(data: bytes, progress: Progress, read: Callable[[bytes, str, Progress], Document]) -> Document:
    """The PDFs come first, since only their pages can be shown. `read` reads any other member."""
    pages, others = read_members(data, progress)
    if not others:
        return pages
    from qiyao.readers.word.assembly import assemble
    from qiyao.readers.word.pasted import without_pages

    problems = list(pages.problems)

    def parts() -> Iterator[Document | str]:
        yield from (pages, "\n") if pages.text else ()
        for name, content in others:
            progress()
            try:
                document = read(content, name, progress)
            except UnreadableError as error:
                problems.append(Refused(name, str(error)).problem)
            else:
                problems.extend(f"文件包里的“{name}”：{problem}" for problem in document.problems)
                yield from (without_pages(document), "\n")

    whole = assemble(parts())
    return replace(whole, problems=tuple(problems))
