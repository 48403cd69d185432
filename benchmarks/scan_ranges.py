"""Measure how large the OCR networks' activations get, and store that for their quantising.

    python benchmarks/scan_ranges.py

Run it when RapidOCR's weights change. The pages are made from the project's own corpus: typed, scanned and faxed.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
import pypdfium2
from PIL import Image, ImageOps
from rendering import FORMS

from qiyao.readers.scans import LONGEST_SIDE
from qiyao.readers.scans.cleaning import without_seals
from qiyao.readers.scans.detection import find_lines, shrunk
from qiyao.readers.scans.networks import Network, ranges_path, weights_path
from qiyao.readers.scans.networks.layers import find_layers
from qiyao.readers.scans.networks.quantising import layers_in_bytes
from qiyao.readers.scans.recognition import cropped, resized
from qiyao.training.formats import read_examples

CORPUS, CONTRACTS = Path(__file__).parents[1] / "corpus/train", 4
TYPICAL = 0.95  # of the samples: the few that go beyond are clipped, so that the others get finer steps


def pages():
    examples = read_examples(CORPUS)
    texts = [example.text for example in examples[:: len(examples) // CONTRACTS][:CONTRACTS]]
    with TemporaryDirectory() as folder:
        for form in "sealed", "pdf":
            for index, path in enumerate(FORMS[form](texts, Path(folder))):
                pdf = pypdfium2.PdfDocument(path.read_bytes())
                page = pdf[0 if index < CONTRACTS / 2 else len(pdf) - 1]
                yield without_seals(np.array(page.render(LONGEST_SIDE / page.get_height()).to_pil()))


def variants(page):
    """As a fax, in dim light, in white on black, and on its side."""
    picture = Image.fromarray(page)
    changed = picture.point(lambda shade: 255 * (shade > 170)), picture.point(lambda shade: 50 + shade // 2)
    return [np.array(variant) for variant in (*changed, ImageOps.invert(picture), picture.rotate(90, expand=True))]


def store_ranges(part, samples):
    model = onnx.load(weights_path(part))
    names = [layer.output for layer in layers_in_bytes(find_layers(model))]
    del model.graph.output[:]
    model.graph.output.extend(onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in names)
    network = Network(model.SerializeToString(), 1)
    largest = [[np.abs(output).max(axis=(1, 2)) for output in network.run(sample)] for sample in samples]
    ranges = [np.quantile(layer, TYPICAL, axis=0).astype(np.float16) for layer in zip(*largest, strict=True)]
    np.savez(ranges_path(part), **dict(zip(names, ranges, strict=True)))


if __name__ == "__main__":
    pictures = list(pages())
    pictures += variants(pictures[0])
    store_ranges("det", [shrunk(picture)[0] for picture in pictures])
    crops = [cropped(picture, line) for picture in pictures for line in find_lines(picture)[::3]]
    store_ranges("rec", [resized(crop, 1)[:, :600] for crop in crops if crop.shape[1] > 2 * crop.shape[0]])
