#!/usr/bin/env python3
"""Writes the phantoms and spectra of the two dose problems. They are models, not measurements."""

import argparse
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

DEFAULT_OUTPUT = Path(__file__).resolve().parents[1] / "problems/phantoms"
BREAST_BOX = 153.6  # mm, as in problems/geometry/breast-ct.gdml.
AIR, SKIN, FAT, GLAND = range(4)
WATER, BONE, LUNG = range(3)

# Energy in keV and aluminium's mass attenuation in cm^2/g (Hubbell and Seltzer, NISTIR 5632).
ALUMINIUM = {10: 26.23, 15: 7.955, 20: 3.441, 30: 1.128, 40: 0.5685, 50: 0.3681, 60: 0.2778}

Labels = NDArray[np.uint8]
Numbers = NDArray[np.float64]


def write_image(path: Path, labels: Labels, spacing: float) -> None:
    """Writes a compressed MetaImage that is centred on the origin. The axes are z, y and x."""
    data = zlib.compress(labels.tobytes(), 9)
    counts = labels.shape[::-1]
    header = {
        "ObjectType": "Image",
        "NDims": 3,
        "BinaryData": True,
        "CompressedData": True,
        "CompressedDataSize": len(data),
        "Offset": " ".join(f"{(1 - count) * spacing / 2:.10g}" for count in counts),
        "ElementSpacing": " ".join([f"{spacing:.10g}"] * 3),
        "DimSize": " ".join(map(str, counts)),
        "ElementType": "MET_UCHAR",
        "ElementDataFile": "LOCAL",
    }
    path.write_bytes("".join(f"{key} = {value}\n" for key, value in header.items()).encode() + data)


def breast_slice(x: Numbers, y: Numbers, z: float) -> Labels:
    """Half an ellipsoid that hangs from the top of the box, 14 cm wide and 13 cm long."""

    def is_within(inset: float) -> NDArray[np.bool_]:
        return (x**2 + y**2) / (70 - inset) ** 2 + ((z - BREAST_BOX / 2) / (130 - inset)) ** 2 < 1

    # Warped gyroid sheets stand for the glands.
    u, v, w = x / 5 + np.sin(y / 11), y / 6 + np.sin(z / 13), z / 9 + np.sin(x / 17)
    texture = np.sin(u) * np.cos(v) + np.sin(v) * np.cos(w) + np.sin(w) * np.cos(u)
    labels = np.full(texture.shape, AIR, np.uint8)
    labels[is_within(0)] = SKIN
    labels[is_within(1.5)] = FAT
    labels[is_within(10) & (np.abs(texture) < 0.45)] = GLAND
    return labels


def make_breast(count: int) -> Labels:
    places = (np.arange(count, dtype=np.float64) + 0.5) * BREAST_BOX / count - BREAST_BOX / 2
    return np.stack([breast_slice(places[None, :], places[:, None], z) for z in places])


def make_slabs() -> Labels:
    """A cube of 30 cm in 2.5 mm voxels: 3 cm of water, 2 of bone, 7 of lung, and water again."""
    column = np.repeat(np.array([WATER, BONE, LUNG, WATER], np.uint8), [12, 8, 28, 72])
    return np.broadcast_to(column[:, None, None], (120, 120, 120))


def write_spectrum(path: Path, title: str, unit: str, energies: Numbers, weights: Numbers) -> None:
    rows = zip(energies, weights / weights.max(), strict=True)
    lines = [f"# {title}", f"energy ({unit}),weight", *(f"{e:g},{w:.4g}" for e, w in rows)]
    path.write_text("\n".join(lines) + "\n")


def write_spectra(folder: Path) -> None:
    kev = np.arange(10.0, 61.0)
    known = np.log(np.array(list(ALUMINIUM.items())))
    attenuation = 2.699 * np.exp(np.interp(np.log(kev), known[:, 0], known[:, 1]))
    tube = (60 / kev - 1) * np.exp(-0.3 * attenuation)
    write_spectrum(folder / "60kV.csv", "Kramers's law behind 3 mm of aluminium", "keV", kev, tube)
    mev = np.arange(1.0, 61.0) / 10
    linac = (6 / mev - 1) * np.exp(-0.8 / mev)
    write_spectrum(
        folder / "6MV.csv", "Kramers's law, hardened by exp(-0.8 / E)", "MeV", mev, linac
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=DEFAULT_OUTPUT, help="the folder to write")
    parser.add_argument(
        "--voxels", type=int, default=256, help="along each edge of the breast's box"
    )
    arguments = parser.parse_args()
    if not 1 <= arguments.voxels <= 1024:
        parser.error("--voxels must be from 1 to 1024")
    folder = arguments.output
    folder.mkdir(parents=True, exist_ok=True)
    write_image(folder / "breast.mha", make_breast(arguments.voxels), BREAST_BOX / arguments.voxels)
    write_image(folder / "slabs.mha", make_slabs(), 2.5)
    write_spectra(folder)


if __name__ == "__main__":
    main()
