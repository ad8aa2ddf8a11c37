"""Every segmenter's accuracy and time on the outlined images of `val`, as a Markdown table.

python -m bench.segmenters DATA
"""

import argparse
import time
from dataclasses import astuple, fields
from pathlib import Path

import numpy as np

from dermalens.hosts.native import runtime
from dermalens.hosts.native.processes import map_with_progress
from dermalens.intake.photo import open_picture
from dermalens.literature import catalogue
from dermalens.literature.segment import classical, dbscan, registry
from dermalens.preprocess.frame import field_of_view
from dermalens.segment import network
from dermalens.segment.outline import choose_lesion
from dermalens.segment.overlap import Overlap
from dermalens.types import Points
from training.dataset import Example, read_examples

NAMES = catalogue.names("segmenters")


def _scores(example: Example) -> tuple[Points, tuple[int, int]]:
    """A row of overlaps and milliseconds for each segmenter; BD-DBSCAN's queries and DBSCAN's."""
    picture, reference = open_picture(example.image()), example.mask()
    photo = picture.whole(max(picture.original_size))
    assert reference is not None
    visible, rows = field_of_view(photo.pixels), []
    cleared = classical.cleared(photo.pixels, visible)
    for name in NAMES:
        started = time.process_time()
        if name == "network":
            seen = runtime.run_synchronously(
                network.predict_segmentation(photo, runtime.get_host(None).infer)
            )
            mask = (seen.lesion > 0) & visible
        else:
            mask = classical.enlarged(registry.SEGMENTERS[name](cleared), visible)
        took = 1000 * (time.process_time() - started)
        rows.append([*astuple(Overlap.between(choose_lesion(mask)[0], reference > 0)), took])
    points = dbscan.dark_pixels(cleared)
    return np.array(rows), (dbscan.boundary_driven_dbscan(points).queries, int(points.sum()))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.segmenters", description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sample", type=int, help="a seeded sample of this many images")
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    outlined = [example for example in read_examples(arguments.data, "val") if example.mask_path]
    order = np.random.default_rng(0).permutation(len(outlined))
    examples = [outlined[index] for index in order[: arguments.sample]]
    tables, queries = zip(*map_with_progress(_scores, examples, jobs=arguments.jobs), strict=True)
    print(f"{len(examples)} images: means of", *(f.name for f in fields(Overlap)), "and median ms")
    for name, rows in zip(NAMES, np.swapaxes(tables, 0, 1), strict=True):
        cells = [f"{value:.3f}" for value in rows[:, :-1].mean(0)]
        print(f"| `{name}` |", " | ".join(cells), f"| {np.median(rows[:, -1]):.0f} |")
    ours, plain = np.sum(queries, axis=0)
    print(f"DBSCAN makes {plain / ours:.1f} times as many region queries as BD-DBSCAN")


if __name__ == "__main__":
    main()
