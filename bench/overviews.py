"""How well new moles are found on overviews that are composed of real skin and real moles.

python -m bench.overviews DATA [SPLIT] [PAIR_COUNT]

The skin is tiled from the corners of clinical photos, with its pores, hairs and freckles. The
moles are outlined naevi, reduced to 6 to 24 pixels. Each pair differs in pose, light and distance.
"""

import io
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage

import dermalens
from bench.dataset import read_rows
from dermalens.followup.transform import Positions, get_pixel_centres
from dermalens.types import Json, Plane

WIDTH, HEIGHT, TILE_SIDE = 1200, 900, 64
CENTRE = complex(WIDTH, HEIGHT) / 2
NEW_MOLE_COUNT, HIT_DISTANCE = 3, 10


@dataclass(frozen=True)
class Material:
    """All in log brightness."""

    tones: list[Plane]
    tiles: list[Plane]
    """Relative to their own tone, as are `moles` to the skin around them."""
    moles: list[Plane]


def load_material(data: Path, split: str) -> Material:
    material = Material([], [], [])
    for row in read_rows(data, split, "clinical")[:250]:
        image = Image.open(data / f"images/{row['image_id']}.webp").convert("RGB")
        tile = np.log(
            np.asarray(image.crop((0, 0, 112, 112)).resize((TILE_SIDE,) * 2), np.float32) + 1
        )
        tone, shading = tile.mean((0, 1)), ndimage.gaussian_filter(tile, (10, 10, 0))
        if tone[0] > tone[2] + 0.1 and tone[0] > tone[1] > 4 and tile.std((0, 1)).max() < 0.09:
            material.tones.append(tone)
            material.tiles.append(tile - shading)
    rows = read_rows(data, split, "dermoscopic")
    for row in [each for each in rows if (each["diagnosis"], each["has_mask"]) == ("NV", "1")][
        :150
    ]:
        pixels = np.log(
            np.asarray(
                Image.open(data / f"images/{row['image_id']}.webp").convert("RGB"), np.float32
            )
            + 1
        )
        mask = np.asarray(Image.open(data / f"masks/{row['image_id']}.png")) > 0
        if 0.02 < mask.mean() < 0.6:
            mole = (pixels - np.median(pixels[~mask], axis=0)) * mask[..., None]
            material.moles.append(mole[ndimage.find_objects(mask.astype(int))[0]])
    return material


def tile_skin(material: Material, rng: np.random.Generator) -> Plane:
    """Tiles overlap by half, under windows whose squares sum to 1, to preserve their contrast."""
    skin = np.zeros((HEIGHT + 2 * TILE_SIDE, WIDTH + 2 * TILE_SIDE, 3), np.float32)
    window = np.sin(np.pi * (np.arange(TILE_SIDE) + 0.5) / TILE_SIDE)
    for top in range(0, HEIGHT + TILE_SIDE, TILE_SIDE // 2):
        for left in range(0, WIDTH + TILE_SIDE, TILE_SIDE // 2):
            tile = np.rot90(material.tiles[rng.integers(len(material.tiles))], rng.integers(4))
            skin[top : top + TILE_SIDE, left : left + TILE_SIDE] += (
                tile * np.outer(window, window)[..., None]
            )
    return np.asarray(
        skin[TILE_SIDE:-TILE_SIDE, TILE_SIDE:-TILE_SIDE]
        + material.tones[rng.integers(len(material.tones))]
    )


def add_moles(
    skin: Plane, centres: Positions, material: Material, rng: np.random.Generator
) -> Plane:
    skin = skin.copy()
    for centre in centres:
        mole = material.moles[rng.integers(len(material.moles))]
        zoom = 6 * 4 ** rng.random() / max(mole.shape)
        height, width = (max(round(side * zoom), 3) for side in mole.shape[:2])
        top, left = round(centre.imag - height / 2), round(centre.real - width / 2)
        for channel in range(3):
            small = Image.fromarray(np.exp(mole[..., channel])).resize(
                (width, height), Image.Resampling.BOX
            )
            skin[top : top + height, left : left + width, channel] += np.log(np.asarray(small))
    return skin


def photograph_skin(skin: Plane, rng: np.random.Generator) -> tuple[bytes, Positions]:
    """A JPEG of the skin wrapped round a turned trunk, and the skin's position at each pixel."""
    factor = np.exp(rng.uniform(-0.2, 0.2) + 1j * rng.uniform(-0.15, 0.15))
    view = (get_pixel_centres((HEIGHT, WIDTH)) - CENTRE) * factor + rng.uniform(-40, 40, 2) @ [
        1,
        1j,
    ]
    view /= 1 + rng.uniform(-0.08, 0.08) * view.imag / CENTRE.imag
    radius = 0.62 * WIDTH
    angle = np.arcsin(np.clip(view.real / radius, -1, 1))
    positions: Positions = CENTRE + radius * (angle + rng.uniform(-0.17, 0.17)) + 1j * view.imag
    for axis in (view.real, view.imag):
        positions += rng.normal(0, 5, 2) @ [1, 1j] * np.sin(axis / 200 + rng.uniform(0, 7))
    coordinates = [positions.imag - 0.5, positions.real - 0.5]
    planes = np.dstack(
        [ndimage.map_coordinates(skin[..., index], coordinates, order=1) for index in range(3)]
    )
    shading = 0.45 + 0.55 * np.cos(angle - rng.uniform(-0.6, 0.6)).clip(0)
    light = shading[..., None] * rng.uniform(0.75, 1.15) * rng.uniform(0.94, 1.06, 3)
    pixels = np.where(planes > 0, np.exp(planes), (70, 90, 120)) * light
    pixels = 255 * (
        ndimage.gaussian_filter(pixels, rng.uniform(0.4, 1.2), axes=(0, 1)) / 255
    ) ** rng.uniform(0.85, 1.15)
    image = Image.fromarray((pixels + rng.normal(0, 2, pixels.shape)).clip(0, 255).astype(np.uint8))
    image.save(file := io.BytesIO(), "JPEG", quality=85)
    return file.getvalue(), positions


def compose_pair(material: Material, seed: int) -> tuple[bytes, bytes, Positions]:
    """Two photos, and where the later one shows each new mole."""
    rng = np.random.default_rng(seed)
    old = rng.uniform((40, 40), (WIDTH - 40, HEIGHT - 40), (rng.integers(12, 60), 2)) @ [1, 1j]
    new = CENTRE + rng.uniform((-330, -260), (330, 260), (NEW_MOLE_COUNT, 2)) @ [1, 1j]
    skin = add_moles(tile_skin(material, rng), old, material, rng)
    before, _ = photograph_skin(skin, rng)
    after, positions = photograph_skin(add_moles(skin, new, material, rng), rng)
    shown = get_pixel_centres(positions.shape).take(
        [np.abs(positions - each).argmin() for each in new]
    )
    return before, after, shown


def compare_overviews(before: bytes, after: bytes) -> Json:
    try:
        return dermalens.compare(before, after, overview=True).to_dict()
    except dermalens.Refusal:
        return {"same_area": False, "new": []}


def main(data: Path, split: str = "val", pair_count: str = "30") -> None:
    material = load_material(data, split)
    found_count = false_count = unmatched_count = confused_count = 0
    other = compose_pair(material, int(pair_count))[0]
    for seed in range(int(pair_count)):
        before, after, expected = compose_pair(material, seed)
        moles = compare_overviews(before, after)
        confused_count += compare_overviews(other, after)["same_area"]
        other = before
        is_hit = (
            np.abs(expected[:, None] - np.reshape(moles["new"], (-1, 2)) @ [1, 1j]) < HIT_DISTANCE
        )
        found_count += is_hit.any(1).sum()
        false_count += (~is_hit.any(0)).sum()
        unmatched_count += not moles["same_area"]
    print(
        f"{pair_count} pairs, {unmatched_count} not matched: "
        f"{found_count / (NEW_MOLE_COUNT * int(pair_count)):.0%} of new moles found, "
        f"{false_count / int(pair_count):.2f} false ones for each pair. "
        f"{confused_count} of as many pairs of different skin were matched"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
