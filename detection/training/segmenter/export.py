"""Writes a trained network as an 8-bit ONNX file, which runs over twice as fast as floats do.

The graph is written node by node, and not by torch's exporter, so that bytes go in and come out with no float
tensor in between. `detection.methods.segmenter` describes both ends.
"""

import operator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, fx, nn
from torch.nn import functional
from torch.nn.utils import fuse_conv_bn_eval

from detection.methods.networks.segmenter import CELL_PX, GREY, GREY_SPREAD, ConvNorm, Network
from detection.methods.segmenter import LOGIT_STEP, LOGIT_ZERO

Coding = tuple[float, int]  # value = (byte - zero) * step, as (step, zero)

_LARGEST_WEIGHT = 63  # 7 bits: x86 processors without VNNI overflow on 8
_CLIPPED = 2e-4  # the share of a layer's values, at each end, that its coding may cut off


def export(network: Network, photos: Tensor, path: Path) -> None:
    """`photos`, (n, 3, h, w) RGB from 0 to 255, show the range of values that each layer must hold."""
    tracer = _Tracer()
    tracer.traced_func_name = "cells"
    writer = _Writer(fx.GraphModule(network, tracer.trace(network.eval())))
    with torch.no_grad():
        writer.run((photos - GREY) / GREY_SPREAD)
    graph = helper.make_graph(
        writer.nodes,
        "segmenter",
        [helper.make_tensor_value_info("image", onnx.TensorProto.UINT8, [1, "height", "width", 4])],
        [helper.make_tensor_value_info("logits", onnx.TensorProto.UINT8, ["height", "width"])],
        writer.constants,
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.checker.check_model(model)
    path.write_bytes(model.SerializeToString())


class _Tracer(fx.Tracer):
    def is_leaf_module(self, module: nn.Module, name: str) -> bool:
        return isinstance(module, ConvNorm | nn.Conv2d)


class _Writer(fx.Interpreter):
    """Runs the traced network, and writes each operation with a coding that fits what it gave."""

    def __init__(self, traced: fx.GraphModule) -> None:
        super().__init__(traced)
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self.codings: dict[str, Coding] = {}

    def run_node(self, node: fx.Node) -> Any:
        values = super().run_node(node)
        inputs = [source.name for source in node.all_input_nodes]
        if node.op == "placeholder":
            self._decode(self._add("Transpose", ["image"], perm=[0, 3, 1, 2]), node.name, (1 / GREY_SPREAD, int(GREY)))
        elif node.op == "output":
            self._spread_cells(f"{inputs[0]}.bytes")
        elif node.op == "call_module":
            layer = self.fetch_attr(str(node.target))
            if isinstance(layer, ConvNorm):
                result = self._convolve(fuse_conv_bn_eval(layer.conv, layer.bn), node)
                self._code(self._add("Relu", [result]) if layer.relu else result, node.name, _fit(values))
            else:
                self._code(self._convolve(layer, node), node.name, (LOGIT_STEP, LOGIT_ZERO))
        elif node.target is functional.interpolate:
            scales = self._constant(np.array([1, 1, 2, 2], np.float32))
            result = self._add("Resize", [inputs[0], "", scales], mode="nearest", **_WHOLE_PIXELS)
            self._code(result, node.name, self.codings[inputs[0]])
        elif node.target is operator.add and next(iter(node.users)).target is functional.relu:
            self._add("Add", inputs, output=node.name)  # coded after the ReLU
        else:
            kinds: dict[Any, str] = {operator.add: "Add", functional.relu: "Relu"}
            self._code(self._add(kinds[node.target], inputs), node.name, _fit(values))
        return values

    def _convolve(self, conv: nn.Conv2d, node: fx.Node) -> str:
        source = node.all_input_nodes[0].name
        weights, bias = conv.weight.detach(), conv.get_parameter("bias").detach()
        steps = (weights.abs().amax((1, 2, 3)) / _LARGEST_WEIGHT).clamp(min=1e-6)
        bias_steps = steps * self.codings[source][0]
        coded_weights = (weights / steps[:, None, None, None]).round().to(torch.int8)
        # Rounding the weights shifts each channel's mean, and the bias takes that back.
        mean_input = self.env[node.all_input_nodes[0]].mean((0, 2, 3), keepdim=True)
        rounding = (coded_weights * steps[:, None, None, None] - weights).sum((2, 3), keepdim=True)
        bias = bias - functional.conv2d(mean_input, rounding, groups=conv.groups).flatten()
        if conv.in_channels == 3:  # the fast integer kernels need channels in fours
            coded_weights = functional.pad(coded_weights, (0, 0, 0, 0, 0, 1))
        coded_bias = (bias / bias_steps).round().clamp(-(2**30), 2**30).to(torch.int32)
        return self._add(
            "Conv",
            [
                source,
                self._stored(f"{node.target}.weight", coded_weights, steps),
                self._stored(f"{node.target}.bias", coded_bias, bias_steps),
            ],
            kernel_shape=conv.kernel_size,
            strides=conv.stride,
            pads=[*conv.padding, *conv.padding],
            group=conv.groups,
        )

    def _stored(self, name: str, coded: Tensor, steps: Tensor) -> str:
        zeros = np.zeros_like(coded.numpy(), shape=len(steps))
        parts = [self._constant(coded.numpy(), name), self._constant(steps.numpy(), f"{name}.step")]
        return self._add("DequantizeLinear", [*parts, self._constant(zeros)], axis=0)

    def _spread_cells(self, cells: str) -> None:
        """(1, 16, h / 4, w / 4) to (h, w). Channels-last is how the runtime holds it, so only rows of 4 bytes move."""
        cells = self._add("Transpose", [cells], perm=[0, 2, 3, 1])
        cells = self._add("Reshape", [cells, self._constant(np.array([0, 0, 0, CELL_PX, CELL_PX], np.int64))])
        rows = self._add("Transpose", [cells], perm=[0, 1, 3, 2, 4])
        self._add("Reshape", [rows, self._add("Shape", ["image"], start=1, end=3)], output="logits")

    def _code(self, result: str, name: str, coding: Coding) -> None:
        coded = self._add("QuantizeLinear", [result, *self._coding(coding)], output=f"{name}.bytes")
        self._decode(coded, name, coding)

    def _decode(self, coded: str, name: str, coding: Coding) -> None:
        self.codings[name] = coding
        self._add("DequantizeLinear", [coded, *self._coding(coding)], output=name)

    def _coding(self, coding: Coding) -> list[str]:
        return [self._constant(np.float32(coding[0])), self._constant(np.uint8(coding[1]))]

    def _constant(self, value: Any, name: str = "") -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), name or f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def _add(self, kind: str, inputs: list[str], *, output: str = "", **attributes: Any) -> str:
        self.nodes.append(helper.make_node(kind, inputs, [output or f"value{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]


_WHOLE_PIXELS = {"coordinate_transformation_mode": "asymmetric", "nearest_mode": "floor"}


def _fit(values: Tensor) -> Coding:
    flat = values.flatten()
    count = max(1, round(len(flat) * _CLIPPED))
    low, high = min(flat.topk(count, largest=False).values[-1].item(), 0), max(flat.topk(count).values[-1].item(), 1e-3)
    step = (high - low) / 255
    return step, round(-low / step)
