"""How well follow-up measures growth, and tells lesions apart.

python -m bench.followup DATA [SPLIT] [LESION_COUNT] [PAIR_COUNT]

Outlined lesions of every size are grown in place, and then turned, zoomed, relit and saved as JPEG.
A size that is not measured counts as a miss.
"""

import io
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import Image

import dermalens
from bench.dataset import read_rows
from dermalens.advice.change import GROWN_AREA_RATIO, GROWTH_CODE
from dermalens.hosts.native.processes import map_with_progress
from dermalens.types import Json
from tools.revisit import STRETCHED_SKIN, GrowthMode, revisit

LARGE_SHARE = 0.45  # of the picture: once grown and zoomed, such a lesion leaves hardly any skin
REDRAWN_WIDTH = 1.12
REFUSED: Json = {"same_lesion": None, "area_ratio": None, "area_interval": None, "advice": None}


@dataclass(frozen=True)
class Trial:
    title: str
    growths: tuple[float, float]
    """The range from which the ratio of areas is drawn."""
    mode: GrowthMode = "stretch"
    is_redrawn: bool = False
    stretched_skins: tuple[float, ...] = (STRETCHED_SKIN,)
    """How far the skin is pushed, in lesion radii. The lesions take these in turn."""
    zooms: tuple[float, float] = (0.85, 1.25)


TRIALS = (
    Trial("No growth", (1, 1)),
    Trial("20% growth", (1.2, 1.2)),
    Trial("20% growth, one outline redrawn 12% wider", (1.2, 1.2), is_redrawn=True),
    Trial("25% to 60% growth", (1.25, 1.6)),
    Trial("20% growth, spreading over still skin", (1.2, 1.2), "spread"),
    Trial("20% growth, on one side", (1.2, 1.2), "one_side"),
    Trial("25% growth, of the pigment alone", (1.25, 1.25), "pigment"),
    Trial("25% growth, pushing skin 0.3 or 1 radius", (1.25, 1.25), stretched_skins=(0.3, 1)),
    Trial("No growth, enlarged 1.25 to 1.6 times", (1, 1), zooms=(1.25, 1.6)),
)
SECOND_PHOTO_TRIAL = Trial("25% growth, in another real photo of the lesion", (1.25, 1.25))


def redraw_wider(photo: bytes) -> dermalens.Result:
    result = dermalens.analyse(photo)
    outline = np.array(result.to_dict()["lesion"]["outline"])
    return result.corrected(
        outline=(outline + (REDRAWN_WIDTH - 1) * (outline - outline.mean(0))).tolist()
    )


def compare_photos(pair: tuple[bytes, bytes], redrawn_index: int | None = None) -> Json:
    try:
        photos = (
            redraw_wider(each) if index == redrawn_index else each
            for index, each in enumerate(pair)
        )
        return dermalens.compare(*photos).to_dict()
    except dermalens.Refusal:
        return REFUSED


def run_trials(
    data: Path, trials: Sequence[Trial], numbered: tuple[int, tuple[str, str]]
) -> list[Json]:
    """For each trial, the change with the true `growth` and the lesion's `share` of the photo.

    `numbered` holds a seed, and the names of the earlier image and of the image to grow.
    """
    index, (earlier_name, name) = numbered
    rng, changes = np.random.default_rng(index), []
    mask = np.asarray(Image.open(data / f"masks/{name}.png")) > 0
    earlier = (data / f"images/{earlier_name}.webp").read_bytes()
    for trial in trials:
        growth = rng.uniform(*trial.growths)
        red, green, blue = rng.uniform(0.8, 1.05) * rng.uniform(0.94, 1.06, 3)
        later = revisit(
            Image.open(data / f"images/{name}.webp").convert("RGB"),
            mask,
            growth=growth,
            mode=trial.mode,
            stretched_skin=trial.stretched_skins[index % len(trial.stretched_skins)],
            zoom=rng.uniform(*trial.zooms),
            degrees=rng.uniform(0, 360),
            light=(red, green, blue),
        )
        Image.fromarray(later).save(file := io.BytesIO(), "JPEG", quality=90)
        change = compare_photos((earlier, file.getvalue()), index % 2 if trial.is_redrawn else None)
        changes.append(change | {"growth": growth, "share": mask.mean()})
    return changes


def list_codes(change: Json) -> list[str]:
    return [cause["code"] for cause in change["advice"]["reasons"]] if change["advice"] else []


def count_codes(changes: list[Json]) -> dict[str, int]:
    return dict(Counter(code for change in changes for code in list_codes(change)))


def report_trial(trial: Trial, changes: list[Json]) -> None:
    ratios = np.array([each["area_ratio"] or np.nan for each in changes])
    growths, shares = (np.array([each[key] for each in changes]) for key in ("growth", "share"))
    lows, highs = np.array([each["area_interval"] or [np.nan] * 2 for each in changes]).T
    is_close, is_measured, is_small = (
        np.abs(ratios - growths) < 0.05,
        ~np.isnan(ratios),
        shares < LARGE_SHARE,
    )
    refused_count = sum(each["same_lesion"] is None for each in changes)
    grown_count = sum(
        any(code.startswith(GROWTH_CODE) for code in list_codes(each)) for each in changes
    )
    print(
        f"{trial.title}: {is_close.mean():.0%} of {len(changes)} within 5 points "
        f"({is_close[is_small].mean():.0%} of the {is_small.sum()} under "
        f"{LARGE_SHARE:.0%} of the picture), "
        f"{(~is_measured).sum()} not measured ({refused_count} refused), "
        f"{grown_count} advised as grown, "
        f"{(ratios < GROWN_AREA_RATIO).sum()} under the limit, "
        f"median error {np.nanmedian(ratios - growths):+.1%}, "
        f"{((lows <= growths) & (growths <= highs))[is_measured].mean():.0%} in their interval, "
        f"causes {count_codes(changes)}",
        flush=True,
    )


def report_growth(data: Path, trials: Sequence[Trial], pairs: list[tuple[str, str]]) -> None:
    work = partial(run_trials, data, trials)
    outcomes = list(map_with_progress(work, list(enumerate(pairs)), jobs=None))
    for index, trial in enumerate(trials):
        report_trial(trial, [each[index] for each in outcomes])


def find_pairs(rows: list[dict[str, str]]) -> dict[tuple[str, str], tuple[str, str]]:
    """The names of two images of each lesion that has several, by its source and identifier."""
    lesions = defaultdict(list)
    for row in rows:
        if row["lesion_id"]:
            lesions[row["source"], row["lesion_id"]].append(row["image_id"])
    return {key: (names[0], names[1]) for key, names in lesions.items() if len(names) > 1}


def report_pairs(data: Path, rows: list[dict[str, str]], pair_count: int) -> None:
    lesions = {
        key: [data / f"images/{name}.webp" for name in names]
        for key, names in find_pairs(rows).items()
    }
    chosen = sorted([*lesions][:pair_count])
    different = [(first, second) for first, second in pairwise(chosen) if first[0] == second[0]]
    for title, keys, expected in (
        ("one lesion", [(key, key) for key in chosen], True),
        ("two lesions", different, False),
    ):
        pairs = [
            (lesions[first][0].read_bytes(), lesions[second][1].read_bytes())
            for first, second in keys
        ]
        changes = list(map_with_progress(compare_photos, pairs, jobs=None))
        right = [each for each in changes if each["same_lesion"] is expected]
        print(
            f"{len(pairs)} pairs of {title}: {len(right) / len(pairs):.1%} right, "
            f"{changes.count(REFUSED)} refused",
            flush=True,
        )
        if expected:
            sized = [each for each in right if each["area_ratio"]]
            differences = [abs(each["area_ratio"] - 1) for each in sized]
            covered = [low <= 1 <= high for low, high in (each["area_interval"] for each in sized)]
            changed_count = sum(bool(each["advice"]) for each in right)
            print(
                f"  {len(sized)} sized, median difference {np.median(differences):.1%}, "
                f"{np.mean(covered):.0%} with no growth in their interval; "
                f"{changed_count} read as changed: {count_codes(right)}"
            )


def report_time(pairs: list[tuple[Path, Path]]) -> None:
    def measure_seconds(work: Callable[[Path, Path], object]) -> float:
        work(*pairs[0])
        start = time.process_time()
        for pair in pairs:
            work(*pair)
        return time.process_time() - start

    ratio = measure_seconds(dermalens.compare) / measure_seconds(
        lambda path, _: dermalens.analyse(path)
    )
    print(f"A comparison of two files takes {ratio:.1f} times as long as an analysis", flush=True)


def main(
    data: Path, split: str = "val", lesion_count: str = "100", pair_count: str = "150"
) -> None:
    rows = read_rows(data, split, "dermoscopic")
    outlined = [row for row in rows if row["has_mask"] == "1"]
    names = [row["image_id"] for row in outlined][: int(lesion_count)]
    report_growth(data, TRIALS, [(name, name) for name in names])
    report_growth(data, [SECOND_PHOTO_TRIAL], [*find_pairs(outlined).values()][: int(lesion_count)])
    report_pairs(data, rows, int(pair_count))
    report_time([(data / f"images/{name}.webp",) * 2 for name in names[:8]])


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
