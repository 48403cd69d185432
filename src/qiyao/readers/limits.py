"""What is refused before the work is done: unsupported formats, and input past a limit."""

from typing import NamedTuple

from qiyao.errors import UnreadableError

UNSUPPORTED = "暂不支持这种文件格式。可以读取 Word、WPS、RTF、PDF、OFD、txt、md、jpg、png、heic、tiff 和 zip"


class Limit(NamedTuple):
    most: int
    refusal: str

    def check(self, amount: float) -> None:
        if amount > self.most:
            raise UnreadableError(self.refusal)


FILE_BYTES = Limit(200 * 2**20, "文件超过 200 MB 的上限，请拆分或压缩后再试")
UNPACKED_BYTES = Limit(2**30, "解压后超过 1 GB 的上限，请拆分后再试")
PAGES = Limit(2000, "超过 2000 页的上限，请拆分后再试")
CHARACTERS = Limit(5_000_000, "超过 500 万字的上限，请拆分后再试")
PIXELS = Limit(150_000_000, "图片超过 1.5 亿像素的上限，请降低分辨率后再试")
MARKUP_TAGS = Limit(10_000_000, "文档内部的标记超过 1000 万个的上限，请拆分后再试")
PICTURES = Limit(2000, "文档里的图片超过 2000 张的上限，请拆分后再试")
EMBEDDED_FILES = Limit(2000, "文档里嵌入的文件超过 2000 个的上限，请拆分后再试")
PAGE_OBJECTS = Limit(100_000, "一页里的图形超过 10 万个的上限")
EMBEDDING_DEPTH = Limit(4, "文件层层嵌套，超过 4 层的上限")
