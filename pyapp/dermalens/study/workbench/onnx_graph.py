"""An ONNX graph under construction, and its bytes.

The `onnx` and `skl2onnx` packages need compiled modules that the page's Python lacks. Both hosts
therefore write the few messages of `onnx.proto` that a model needs, by their field numbers.
"""

import struct
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

IR_VERSION = 8
ML_DOMAIN = "ai.onnx.ml"
OPSETS = {"": 18, ML_DOMAIN: 3}
FLOAT, INT64 = 1, 7  # TensorProto.DataType
Scalar = int | float | str | bytes
Attribute = int | str | bytes | Sequence[int] | Sequence[float] | Sequence[str]
"""`bytes` are those of a subgraph."""


def _encode_varint(value: int) -> bytes:
    value %= 2**64
    return (
        bytes([value]) if value < 128 else bytes([value % 128 + 128]) + _encode_varint(value >> 7)
    )


def _encode_field(number: int, *values: Scalar) -> bytes:
    encoded = []
    for value in values:
        if isinstance(value, int):
            encoded += [_encode_varint(number << 3), _encode_varint(value)]
        elif isinstance(value, float):
            encoded += [_encode_varint(number << 3 | 5), struct.pack("<f", value)]
        else:
            content = value.encode() if isinstance(value, str) else value
            encoded += [_encode_varint(number << 3 | 2), _encode_varint(len(content)), content]
    return b"".join(encoded)


def _encode_message(fields: Mapping[int, Scalar | list[Scalar]]) -> bytes:
    return b"".join(
        _encode_field(number, *(value if isinstance(value, list) else [value]))
        for number, value in fields.items()
    )


def _encode_attribute(name: str, value: Attribute) -> bytes:
    """AttributeProto: 1 is the name, and 20 the type, which also decides the value's field."""
    if isinstance(value, int | str | bytes):
        number, kind = {int: (3, 2), str: (4, 3), bytes: (6, 5)}[type(value)]
        return _encode_message({1: name, number: value, 20: kind})
    number, kind = {float: (7, 6), int: (8, 7), str: (9, 8)}[type(value[0])]
    return _encode_message({1: name, number: [*value], 20: kind})


def _encode_matrix_type(name: str, width: int | None) -> bytes:
    """ValueInfoProto of a float matrix with any number of rows."""
    shape = _encode_message({1: [b"", _encode_message({1: width} if width else {})]})
    tensor_type = _encode_message({1: FLOAT, 2: shape})
    return _encode_message({1: name, 2: _encode_message({1: tensor_type})})


class Graph:
    """A value is known by its name. An input that is not a name becomes a float constant."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._nodes: list[Scalar] = []
        self._constants: list[Scalar] = []

    def _add_tensor(self, array: NDArray[np.generic], data_type: int) -> str:
        name = f"{self._name}_c{len(self._constants)}"
        self._constants.append(
            _encode_message({1: [*array.shape], 2: data_type, 8: name, 9: array.tobytes()})
        )
        return name

    def add_integers(self, *values: int) -> str:
        return self._add_tensor(np.array(values, "<i8"), INT64)

    def add_node(
        self,
        operator: str,
        *inputs: ArrayLike,
        outputs: Sequence[str] = (),
        **attributes: Attribute,
    ) -> str:
        """Returns the first output's name. An `operator` of `ML_DOMAIN` has it as a prefix."""
        names: list[Scalar] = [
            each if isinstance(each, str) else self._add_tensor(np.asarray(each, "<f4"), FLOAT)
            for each in inputs
        ]
        outputs = outputs or [f"{self._name}_n{len(self._nodes)}"]
        domain, _, operator = operator.rpartition(".")
        encoded: list[Scalar] = [_encode_attribute(*item) for item in attributes.items()]
        self._nodes.append(
            _encode_message({1: names, 2: [*outputs], 4: operator, 5: encoded, 7: domain})
        )
        return outputs[0]

    def serialise(
        self, inputs: Mapping[str, int | None], outputs: Mapping[str, int | None]
    ) -> bytes:
        """GraphProto. `inputs` and `outputs` give each matrix's column count, where it is known."""
        return _encode_message(
            {
                1: self._nodes,
                2: self._name,
                5: self._constants,
                11: [_encode_matrix_type(*item) for item in inputs.items()],
                12: [_encode_matrix_type(*item) for item in outputs.items()],
            }
        )


def serialise_model(graph: bytes, metadata: Mapping[str, str]) -> bytes:
    """ModelProto."""
    return _encode_message(
        {
            1: IR_VERSION,
            2: "dermalens",
            7: graph,
            8: [_encode_message({1: domain, 2: version}) for domain, version in OPSETS.items()],
            14: [_encode_message({1: key, 2: value}) for key, value in metadata.items()],
        }
    )
