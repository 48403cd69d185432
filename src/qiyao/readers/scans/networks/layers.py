"""A network's ONNX nodes, gathered into layers: a product with its bias and activation is one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

Floats = NDArray[np.float32]

_ACTIVATIONS = {"Relu": ["Relu"], "Gelu": ["Div", "Erf", "Add", "Mul", "Mul"]}  # as these networks spell them


@dataclass
class Layer:
    nodes: list[NodeProto]
    activation: str
    constants: list[TensorProto]

    @property
    def kind(self) -> str:
        return self.nodes[0].op_type

    @property
    def inputs(self) -> list[str]:
        return list(self.nodes[0].input)

    @property
    def output(self) -> str:
        return str(self.nodes[-1].output[0])

    @property
    def attributes(self) -> dict[str, Any]:
        return {attribute.name: helper.get_attribute_value(attribute) for attribute in self.nodes[0].attribute}

    def weights_and_bias(self) -> tuple[Floats, Floats]:
        weights, *bias = map(numpy_helper.to_array, self.constants)
        return weights, bias[0].ravel() if bias else np.zeros(len(weights), np.float32)


def find_layers(network: ModelProto) -> list[Layer]:
    constants = {tensor.name: tensor for tensor in network.graph.initializer}
    nodes, layers = _without_aliases(network), []
    while nodes:
        kinds = [node.op_type for node in nodes[:7]]
        count, activation = 1, ""
        if kinds[:2] in (["Conv", "Add"], ["MatMul", "Add"]):
            activation = next((name for name, run in _ACTIVATIONS.items() if kinds[2 : 2 + len(run)] == run), "")
            count = 2 + len(_ACTIVATIONS.get(activation, []))
        own, nodes = nodes[:count], nodes[count:]
        names = [name for node in own[:2] for name in node.input if name in constants]
        layers.append(Layer(own, activation, [constants[name] for name in names]))
    return layers


def _without_aliases(network: ModelProto) -> list[NodeProto]:
    """The nodes other than `Identity`, each changed to read from the true source."""
    sources: dict[str, str] = {}
    for node in network.graph.node:
        node.input[:] = [sources.get(name, name) for name in node.input]
        if node.op_type == "Identity":
            sources[node.output[0]] = node.input[0]
    return [node for node in network.graph.node if node.op_type != "Identity"]
