"""Write a network as a model folder."""

import tempfile
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from safetensors.torch import save
from torch import nn

from qiyao.onnx import load_onnxruntime
from qiyao.runtime.features import HINTS
from qiyao.runtime.folder import NETWORK, WEIGHTS, Manifest

_READING_STATES = "from_states/MatMul", "relevance.0/MatMul"
"""The heads' layers that read each character's states. The others cost little."""


def export(network: nn.Module, manifest: Manifest, folder: Path, quantise: bool) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    network.eval()
    manifest.save(folder)
    halved = {
        name: tensor if name.endswith("counts") else tensor.half() for name, tensor in network.state_dict().items()
    }
    (folder / WEIGHTS).write_bytes(save(halved))
    with tempfile.TemporaryDirectory() as scratch:
        _trace(network, manifest, Path(scratch if quantise else folder, NETWORK))
        if quantise:
            _quantise(Path(scratch, NETWORK), folder / NETWORK)
    halve_embeddings(folder / NETWORK)


def halve_embeddings(path: Path) -> None:
    """Store an ONNX network's lookup tables in 16 bits, as its weights file does. They are most of its size."""
    model = onnx.load(path)
    floats = {tensor.name: tensor for tensor in model.graph.initializer if tensor.data_type == onnx.TensorProto.FLOAT}
    for name in sorted({node.input[0] for node in model.graph.node if node.op_type == "Gather"} & floats.keys()):
        halved = onnx.numpy_helper.to_array(floats[name]).astype(np.float16)
        floats[name].CopyFrom(onnx.numpy_helper.from_array(halved, f"{name}.half"))
        model.graph.node.insert(0, onnx.helper.make_node("Cast", [f"{name}.half"], [name], to=onnx.TensorProto.FLOAT))
    onnx.save(model, path)


def _trace(network: nn.Module, manifest: Manifest, path: Path) -> None:
    names = [f"{task.name}_{output}" for task in manifest.tasks for output in ("scores", "transitions")]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the tracing exporter is deprecated, but it keeps an LSTM as one operator
        torch.onnx.export(
            network,
            (torch.zeros(1, 8, HINTS.start + len(manifest.hints), dtype=torch.int64),),
            path,
            input_names=["features"],
            output_names=names,
            dynamic_axes={name: {0: "window", 1: "position"} for name in ("features", *names[::2])},
            opset_version=17,
            dynamo=False,
        )


def _quantise(source: Path, target: Path) -> None:
    load_onnxruntime()
    from onnxruntime.quantization import quantize_dynamic

    nodes = onnx.load(source).graph.node
    heavy = [node.name for node in nodes if node.op_type == "LSTM" or node.name.endswith(_READING_STATES)]
    # Weights of 7 bits, because 8 can saturate on a CPU without VNNI.
    quantize_dynamic(
        source,
        target,
        op_types_to_quantize=["LSTM", "MatMul"],
        nodes_to_quantize=heavy,
        per_channel=True,
        reduce_range=True,
    )
