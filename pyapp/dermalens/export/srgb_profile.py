"""An ICC input profile of sRGB (ICC.1:2001-04), for DICOM. Pyodide's Pillow cannot make one."""

import struct

import numpy as np

from dermalens.imaging.colour import SRGB_TO_LINEAR

D50 = (0.9642, 1.0, 0.8249)
COLORANTS = {  # IEC 61966-2-1, adapted to D50 by Bradford's method
    b"rXYZ": (0.43607, 0.22249, 0.01392),
    b"gXYZ": (0.38515, 0.71687, 0.09708),
    b"bXYZ": (0.14307, 0.06061, 0.71410),
}
HEADER_SIZE = 128


def _pack_xyz(values: tuple[float, float, float]) -> bytes:
    return struct.pack(">3i", *(round(value * 2**16) for value in values))


def create_srgb_profile() -> bytes:
    levels = np.rint(SRGB_TO_LINEAR * 65535).astype(">u2")
    curve = struct.pack(">4s4xI", b"curv", len(levels)) + levels.tobytes()
    tags = {
        b"desc": struct.pack(">4s4xI5s78x", b"desc", 5, b"sRGB"),
        b"cprt": struct.pack(">4s4x13s", b"text", b"No copyright"),
        **{
            name: b"XYZ \0\0\0\0" + _pack_xyz(xyz)
            for name, xyz in {b"wtpt": D50, **COLORANTS}.items()
        },
        **dict.fromkeys((b"rTRC", b"gTRC", b"bTRC"), curve),
    }
    table, body = struct.pack(">I", len(tags)), b""
    start = HEADER_SIZE + 4 + 12 * len(tags)
    for name, content in tags.items():
        table += struct.pack(">4sII", name, start + len(body), len(content))
        body += content + bytes(-len(content) % 4)
    header = struct.pack(
        ">I4xI12s6H4s28x",
        start + len(body),
        0x02100000,
        b"scnrRGB XYZ ",
        2026,
        1,
        1,
        0,
        0,
        0,
        b"acsp",
    )
    return (header + _pack_xyz(D50)).ljust(HEADER_SIZE, b"\0") + table + body
