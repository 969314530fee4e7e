"""Writes the network as an ONNX file whose initialisers keep torch's names, so that one file serves both."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from torch import nn

from detection.methods.networks.vgg16 import GREY, GREY_SPREAD, Network, learned


def export(network: Network, path: Path, *, low: int, high: int) -> None:
    """Batch norms stay apart from their convolutions, so training can go on. ONNX Runtime folds them on loading."""
    constants = {name: tensor.numpy() for name, tensor in learned(network).items()}
    numbers = {"grey": GREY, "spread": GREY_SPREAD, "levels": 255}
    constants |= {name: np.array(value, np.float32) for name, value in numbers.items()} | {"axes": np.array([0, 1])}
    nodes: list[onnx.NodeProto] = []

    def then(operation: str, *inputs: str, **attributes: Any) -> None:
        source = nodes[-1].output[0] if nodes else "image"
        nodes.append(helper.make_node(operation, [source, *inputs], [f"value{len(nodes)}"], **attributes))

    then("Transpose", perm=[0, 3, 1, 2])
    then("Cast", to=TensorProto.FLOAT)
    then("Sub", "grey")
    then("Div", "spread")
    for name, layer in network.named_modules():
        own = [key for key in constants if key.rpartition(".")[0] == name]
        if isinstance(layer, nn.Conv2d):
            then("Conv", *own, strides=layer.stride, pads=layer.padding * 2)
        elif isinstance(layer, nn.BatchNorm2d):
            then("BatchNormalization", *own, epsilon=layer.eps)
        elif isinstance(layer, nn.ReLU):
            then("Relu")
        elif isinstance(layer, nn.MaxPool2d):
            then("MaxPool", kernel_shape=[2, 2], strides=[2, 2])
    then("Sigmoid")
    then("Mul", "levels")
    then("Round")
    then("Squeeze", "axes")
    then("Cast", to=TensorProto.UINT8)
    nodes[-1].output[0] = "probability"

    graph = helper.make_graph(
        nodes,
        "vgg16",
        [helper.make_tensor_value_info("image", TensorProto.UINT8, [1, "height", "width", 3])],
        [helper.make_tensor_value_info("probability", TensorProto.UINT8, ["rows", "columns"])],
        [numpy_helper.from_array(value, name) for name, value in constants.items()],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    helper.set_model_props(model, {"low": str(low), "high": str(high)})
    onnx.checker.check_model(model)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(model.SerializeToString())
