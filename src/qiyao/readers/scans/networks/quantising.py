"""Rewrite a convolutional network to compute in bytes, which is two to three times as fast.

ONNX Runtime's operators give a tensor one scale, which is too coarse for these networks. So each channel has its own,
folded into the weights on both sides of it, and the operators are told that every scale is 1.
Tensors of bytes have their channels last. The layers that are left in floats keep theirs first.
"""

from collections.abc import Mapping
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from qiyao.readers.scans.networks.layers import Floats, Layer, find_layers

INPUT = "x"
_CONTRIBUTED = "com.microsoft"  # the domain of ONNX Runtime's own operators
_KEEP_THE_SCALE = ("Add", "Mul", "MaxPool", "Resize")
_LARGEST_WEIGHT = 63  # seven bits: AVX2 adds two products in 16 bits, which eight would overflow
_LARGEST_BIAS = 2**24
_GELU_DIP = 0.17  # how far GELU goes below zero
_ONE, _NO_OFFSET = np.float32(1), np.int8(0)
_TO_CHANNELS_FIRST, _TO_CHANNELS_LAST = [0, 3, 1, 2], [0, 2, 3, 1]


class _Coding(NamedTuple):
    """A byte stands for `(byte - zero) * scales[channel]`."""

    scales: Floats
    zero: int


def quantised(network: ModelProto, ranges: Mapping[str, Floats]) -> ModelProto:
    """It takes a grey picture, as bytes of shape 1 × height × width × 1.

    `ranges` has the largest magnitude of each channel, for the output of each of the `layers_in_bytes`.
    """
    layers = find_layers(network)
    graph = _Graph(_codings(layers_in_bytes(layers), ranges))
    for layer in layers:
        graph.add_layer(layer, is_classifier=layer.kind == "MatMul" and layer is layers[-2])
    used = {name for node in graph.nodes for name in node.input}
    rewritten = helper.make_graph(
        graph.nodes,
        network.graph.name,
        [helper.make_tensor_value_info(INPUT, TensorProto.UINT8, [1, "height", "width", 1])],
        [helper.make_tensor_value_info(layers[-1].output, TensorProto.FLOAT, None)],
        graph.constants + [tensor for tensor in network.graph.initializer if tensor.name in used],
    )
    operators = [*network.opset_import, helper.make_opsetid(_CONTRIBUTED, 1)]
    return helper.make_model(rewritten, opset_imports=operators, ir_version=network.ir_version)


def layers_in_bytes(layers: list[Layer]) -> list[Layer]:
    """Those that the picture reaches through operators that ONNX Runtime has for bytes."""
    reached = {INPUT}
    for layer in layers:
        if layer.kind in ("Conv", "Concat", *_KEEP_THE_SCALE) and layer.inputs[0] in reached:
            reached.add(layer.output)
    return [layer for layer in layers if layer.output in reached]


def _codings(layers: list[Layer], ranges: Mapping[str, Floats]) -> dict[str, _Coding]:
    shared = _shared_ranges(layers, ranges)
    codings = {INPUT: _Coding(np.full(1, 1 / 127.5, np.float32), 128)}
    for layer in layers:
        largest = np.maximum(shared[layer.output], shared[layer.output].max() / 1000)  # a channel may be dead
        if layer.kind == "Concat":
            coding = _Coding(
                np.concatenate([codings[name].scales for name in layer.inputs]), codings[layer.inputs[0]].zero
            )
        elif layer.kind in _KEEP_THE_SCALE:
            coding = codings[layer.inputs[0]]
        elif layer.activation == "Gelu":  # one scale for all, as its channels are alike and a second pass is slow
            step = (largest.max() + _GELU_DIP) / 255
            coding = _Coding(np.full_like(largest, step), ceil(_GELU_DIP / step))
        elif layer.activation == "Relu":  # bytes stop at 0, which does its work
            coding = _Coding(largest / 255, 0)
        else:
            coding = _Coding(largest / 127, 128)
        codings[layer.output] = coding
    return codings


def _shared_ranges(layers: list[Layer], ranges: Mapping[str, Floats]) -> dict[str, Floats]:
    """Tensors that must have the same scales, such as two terms and their sum, all get the widest of their ranges."""
    groups = {layer.output: {layer.output} for layer in layers}
    for layer in layers:
        if layer.kind in _KEEP_THE_SCALE:
            group = groups[layer.output].union(*(groups.get(name, ()) for name in layer.inputs))
            groups |= dict.fromkeys(group, group)
    return {name: np.max([ranges[member] for member in group], axis=0) for name, group in groups.items()}


def _rounded(weights: Floats, bias: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Whole weights, and the step between two of them for each output channel, which is their first axis."""
    largest = np.abs(weights).reshape(len(weights), -1).max(axis=1)
    steps = np.maximum(largest / _LARGEST_WEIGHT, np.abs(bias) / _LARGEST_BIAS + 1e-20)
    return np.round(weights.T / steps).T.astype(np.int8), steps


class _Graph:
    """The new nodes. Each layer's output keeps its name."""

    def __init__(self, codings: dict[str, _Coding]) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self._codings = codings

    def add_layer(self, layer: Layer, is_classifier: bool) -> None:
        if is_classifier:
            self._add_classifier(layer)
        elif layer.inputs[0] not in self._codings:
            self.nodes += layer.nodes
        elif layer.kind == "Conv":
            self._add_convolution(layer)
        elif layer.output in self._codings:
            self._add_in_bytes(layer)
        elif layer.kind in ("ReduceMean", "GlobalAveragePool"):
            source = self._coded(layer.inputs[0])
            means = self._add_contributed("QLinearGlobalAveragePool", *source, *source[1:], channels_last=1)
            self._add_floats(means, self._codings[layer.inputs[0]], layer.output)
        else:
            layer.nodes[0].input[0] = self._add_floats(layer.inputs[0], self._codings[layer.inputs[0]])
            self.nodes += layer.nodes

    def _add_convolution(self, layer: Layer) -> None:
        source, (weights, bias) = layer.inputs[0], layer.weights_and_bias()
        if source == INPUT:  # three equal colours become one grey, whose middle is 128 and not 127.5
            weights = weights.sum(axis=1, keepdims=True)
            bias = bias + weights.sum(axis=(1, 2, 3)) / 255
        is_depthwise = layer.attributes.get("group", 1) > 1
        scales = self._codings[source].scales.reshape((-1, 1, 1, 1) if is_depthwise else (1, -1, 1, 1))
        whole, steps = _rounded(weights * scales, bias)
        coding, zero = self._codings[layer.output], self._zero(layer.output)
        if layer.activation == "Gelu":  # it follows only 1 × 1 convolutions, and needs floats
            factors = source, whole[:, :, 0, 0].T, _ONE, steps, self._zero(source), _NO_OFFSET
            activated = self._add_contributed("Gelu", self._add_contributed("MatMulIntegerToFloat", *factors, bias))
            self._add("QuantizeLinear", activated, coding.scales[0], zero, output=layer.output)
        else:
            factors_and_result = *self._coded(source), whole, steps / coding.scales, _NO_OFFSET, _ONE, zero
            whole_bias, attributes = np.round(bias / steps).astype(np.int32), layer.attributes | {"channels_last": 1}
            self._add_contributed("QLinearConv", *factors_and_result, whole_bias, output=layer.output, **attributes)

    def _add_in_bytes(self, layer: Layer) -> None:
        first, output = self._coded(layer.inputs[0]), layer.output
        match layer.kind:
            case "Add":
                self._add_contributed("QLinearAdd", *first, *self._coded(layer.inputs[1]), *first[1:], output=output)
            case "Mul":  # by a gate for each channel, in floats from 0 to 1
                coding = np.float32(1 / 255), np.uint8(0)
                gates = self._add(
                    "QuantizeLinear", self._add("Transpose", layer.inputs[1], perm=_TO_CHANNELS_LAST), *coding
                )
                self._add_contributed("QLinearMul", *first, gates, *coding, *first[1:], output=output)
            case "MaxPool":
                self._add_contributed("NhwcMaxPool", layer.inputs[0], output=output, **layer.attributes)
            case "Resize":
                factors = numpy_helper.to_array(layer.constants[-1])[_TO_CHANNELS_LAST]
                self._add("Resize", *layer.inputs[:2], factors, output=output, **layer.attributes)
            case "Concat":
                self._add("Concat", *layer.inputs, output=output, axis=3)

    def _add_classifier(self, layer: Layer) -> None:
        weights, bias = layer.weights_and_bias()
        whole, steps = _rounded(weights.T, bias)
        factors = layer.inputs[0], whole.T, steps, _NO_OFFSET
        self._add_contributed("DynamicQuantizeMatMul", *factors, bias, output=layer.output)

    def _add_floats(self, source: str, coding: _Coding, output: str = "") -> str:
        turned = self._add("Transpose", source, perm=_TO_CHANNELS_FIRST)
        steps = self._add("DequantizeLinear", turned, _ONE, np.uint8(coding.zero))
        return self._add("Mul", steps, coding.scales[:, None, None], output=output)

    def _zero(self, name: str) -> np.uint8:
        return np.uint8(self._codings[name].zero)

    def _coded(self, name: str) -> tuple[str, np.float32, np.uint8]:
        """A tensor of bytes, as the operators take it."""
        return name, _ONE, self._zero(name)

    def _add_contributed(self, kind: str, *inputs: Any, **options: Any) -> str:
        return self._add(kind, *inputs, domain=_CONTRIBUTED, **options)

    def _add(self, kind: str, *inputs: Any, output: str = "", **options: Any) -> str:
        """Each input is a tensor's name or a constant. Returns the name of the output."""
        output = output or f"{kind} {len(self.nodes)}"
        names = [value if isinstance(value, str) else self._add_constant(value) for value in inputs]
        self.nodes.append(helper.make_node(kind, names, [output], **options))
        return output

    def _add_constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"constant {len(self.constants)}"))
        return self.constants[-1].name
