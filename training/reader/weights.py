"""Writes a trained network as Mailday ships it: a graph, and beside it only what training changed."""

import tempfile
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.numpy import load_file

from mailday.reader.acts.networks import rounded
from training.reader.network import BASE_NAMES, MARKS, Network


def _traced(network: Network, path: Path) -> onnx.ModelProto:
    rows = torch.tensor([[-2, 0, -2, 1, 1, 2, -2, -1]])
    sample = (torch.zeros(1, 8, network.body.width), torch.zeros(1, 8, MARKS, dtype=torch.int64), rows)
    names = ["vectors", "marks", "rows"]
    pieces = {name: {1: "pieces"} for name in names}
    torch.onnx.export(
        network.eval(), sample, path, input_names=names, dynamic_axes=pieces, dynamo=False, opset_version=20
    )
    return onnx.load(path)


def save_built_in(network: Network, folder: Path) -> None:
    _traced(network, folder / "built-in.onnx")
    words = network.body.words.weight.detach().numpy()
    step = np.abs(words).max() / 63
    np.savez_compressed(folder / "built-in.npz", words=np.rint(words / step).astype(np.int8), step=step)


def save_encoder(network: Network, base_weights: Path, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        exact, small = Path(scratch, "exact.onnx"), Path(scratch, "small.onnx")
        origins, nodes = {}, []
        for node in _traced(network, exact).graph.node:
            _, *path = node.name.split("/")
            if node.op_type == "MatMul" and len(path) == 4 and path[2] in BASE_NAMES:
                layer = path[1].removeprefix("layers.")
                origins[node.input[1]] = f"encoder.layer.{layer}.{BASE_NAMES[path[2]]}.weight"
                nodes.append(node.name)
        # Seven bits, since sums of eight overflow on processors without VNNI.
        quantize_dynamic(
            exact, small, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8, nodes_to_quantize=nodes
        )
        model = onnx.load(small)
    base, tensors, changes = load_file(base_weights), {each.name: each for each in model.graph.initializer}, {}
    for name, origin in origins.items():
        matrix, steps = tensors[f"{name}_quantized"], numpy_helper.to_array(tensors[f"{name}_scale"])
        changes |= {origin: numpy_helper.to_array(matrix) - rounded(base[origin], steps), f"{origin}.steps": steps}
        for node in model.graph.node:
            node.input[:] = [origin if given == matrix.name else given for given in node.input]
        onnx.external_data_helper.set_external_data(matrix, "given-at-load")
        matrix.ClearField("raw_data")
        matrix.name = origin
    (folder / "encoder.onnx").write_bytes(model.SerializeToString())
    np.savez_compressed(folder / "encoder.npz", **changes)
