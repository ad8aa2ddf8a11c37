"""Times the library beside the textbook pipeline. `OMP_NUM_THREADS=1` keeps it to one thread."""

import json
import statistics
import timeit
from collections.abc import Callable
from functools import partial

from threadpoolctl import threadpool_limits

import dermalens
from bench.photos import FOLDER, small_photos
from bench.textbook import textbook
from dermalens.literature import catalogue

ROUNDS = 3
Work = Callable[[], object]


def _milliseconds(*works: Work) -> list[float]:
    """They take turns, so that a busy moment of the machine slows them alike."""
    rounds = [[timeit.timeit(work, number=1) for work in works] for _ in range(ROUNDS)]
    return [1000 * statistics.median(times) for times in zip(*rounds, strict=True)]


def _analyse(photo: bytes) -> object:
    return dermalens.analyse(photo).to_dict()


def _time_analysis(photo: bytes) -> list[float]:
    result = dermalens.analyse(photo)
    stroke = {"points": result.to_dict()["lesion"]["outline"][:1], "radius": 15, "add": True}
    return _milliseconds(
        partial(textbook, photo),
        partial(_analyse, photo),
        lambda: result.corrected(findings={"regression": True}).to_dict(),
        lambda: result.corrected(strokes=[stroke]).to_dict(),
    )


def _features(size: str) -> dict[str, Work]:
    photo, case = FOLDER / f"{size}.jpg", dermalens.open_case(FOLDER / f"{size}.dermalens")
    later = FOLDER / f"{size}-later.jpg"
    works: dict[str, Work] = {
        "analysis": partial(_analyse, photo.read_bytes()),
        "follow-up": lambda: dermalens.compare(photo, later).pictures(),
        "overview": lambda: dermalens.compare(photo, later, overview=True).pictures(),
        "opening a case": partial(dermalens.open_case, FOLDER / f"{size}.dermalens"),
        "report": case.report,
        "FHIR": partial(case.fhir, with_media=True),
        "DICOM": case.dicom,
    }
    for name in catalogue.names(*catalogue.FOR_PHOTOS):
        reference = next(FOLDER.glob(f"{size}-{name}.jpg"), None)
        works[name] = partial(dermalens.apply, name, photo, reference=reference)
    return works


def main() -> None:
    times = [_time_analysis(path.read_bytes()) for path in small_photos()]
    baseline, whole, finding, outline = map(statistics.median, zip(*times, strict=True))
    print(f"Textbook pipeline: {baseline:.0f} ms")
    print(f"Whole analysis: {whole:.0f} ms, {whole / baseline:.2f} of the textbook's")
    print(f"Rescoring a finding: {finding:.1f} ms, {finding / whole:.2f} of a whole analysis")
    print(f"Rescoring an outline: {outline:.1f} ms, {outline / whole:.2f} of a whole analysis")
    small, large = _features("small"), _features("large")
    print("At 600 x 450, and at 12 megapixels:")
    for name in small:
        print("  {}: {:.0f}, {:.0f} ms".format(name, *_milliseconds(small[name], large[name])))
    methods = catalogue.names(*catalogue.FOR_PHOTOS)
    figures = {"textbook": baseline, "analysis": whole, "methods": methods, "photos": len(times)}
    (FOLDER / "native.json").write_text(json.dumps(figures))  # for the other benchmarks


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
