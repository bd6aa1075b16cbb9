#!/usr/bin/env python3
"""Prints problems/fields/solenoid.txt: the field of solenoid-collider.gdml's coil, with no iron."""

import math

# The coil, in cm. No node of the grid lies on one of its current sheets.
SHEET_RADII = (233, 239, 245, 251, 257)
HALF_LENGTH = 320
CENTRAL_TESLA = 3
ANGLES = 2000


def field(r: float, z: float) -> tuple[float, float]:
    """Br and Bz but for a factor: Biot and Savart's law, integrated along z in closed form."""
    radial = axial = 0.0
    for radius in SHEET_RADII:
        for step in range(ANGLES):
            cosine = math.cos(math.pi * (step + 0.5) / ANGLES)
            across = radius**2 + r**2 - 2 * radius * r * cosine
            for sign in (1, -1):
                along = z + sign * HALF_LENGTH
                weight = sign * radius / math.sqrt(across + along**2)
                radial -= weight * cosine
                axial += weight * along * (radius - r * cosine) / across
    return radial, axial


def main() -> None:
    scale = CENTRAL_TESLA / field(0, 0)[1]
    print("# A solenoid of 3 T at its centre, made by scripts/make_solenoid_map.py.")
    print("format 1")
    print("r [cm]  z [cm]  Br [T]  Bz [T]")
    for r in range(0, 501, 20):
        for z in range(-460, 461, 20):
            # Adding zero turns -0.0 into 0.0.
            radial, axial = (round(scale * part, 4) + 0.0 for part in field(r, z))
            print(f"{r} {z} {radial:.4f} {axial:.4f}")


if __name__ == "__main__":
    main()
