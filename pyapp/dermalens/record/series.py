"""A lesion's photos and sizes in the order of time, for the strip of photos and the plot."""

from collections.abc import Iterator, Sequence

from dermalens.record.entries import sort_visits
from dermalens.record.growth import compute_total_growth
from dermalens.record.inputs import find_comparable_photo, get_stored_change, plan_comparisons
from dermalens.schema.record import CaseFile, VisitRecord
from dermalens.schema.review import Frame, SizePoint

FRAME_DIAMETERS = 1.7  # the side of a frame, which leaves room for growth
MAX_FRAME_SHARE = 1.15  # of the photo's long side, so that a large lesion still fills its frame


def _compose_matrices(second: Sequence[float], first: Sequence[float]) -> list[float]:
    rows = (second[:3], second[3:])
    return [
        x * first[index] + y * first[index + 3] + shift * (index == 2)
        for x, y, shift in rows
        for index in range(3)
    ]


def _frame_lesion(visit: VisitRecord, modality: str) -> Frame | None:
    """A square around the lesion's own outline."""
    photo = find_comparable_photo(visit, modality)
    if photo is None or (result := photo["result"]) is None or result["status"] != "ok":
        return None
    (x0, y0), (x1, y1) = result["lesion"]["longest_chord"]
    long_side = max(result["image"]["width"], result["image"]["height"])
    side = min(FRAME_DIAMETERS * result["lesion"]["diameter_px"], MAX_FRAME_SHARE * long_side)
    matrix = [side, 0, (x0 + x1 - side) / 2, 0, side, (y0 + y1 - side) / 2]
    return Frame(visit_id=visit["id"], photo_id=photo["id"], matrix=matrix, alignment="none")


def _list_aligned_frames(
    case: CaseFile, visit: VisitRecord, frames: dict[str, Frame]
) -> Iterator[Frame]:
    for task in reversed(plan_comparisons(case, visit)):
        change, start = get_stored_change(visit, task), frames.get(task["before_id"])
        if (
            change
            and (transform := change.get("transform"))
            and start
            and start["alignment"] != "none"
        ):
            is_to_scale = change["scale_from"] and start["alignment"] == "scale"
            yield Frame(
                visit_id=visit["id"],
                photo_id=task["after_id"],
                matrix=_compose_matrices(transform, start["matrix"]),
                alignment="scale" if is_to_scale else "lesion",
            )


def list_frames(case: CaseFile) -> list[Frame]:
    """Of the kind of photo that most visits have, each aligned with the first if it can be."""
    visits = sort_visits(case)
    kinds = (
        [(visit, frame) for visit in visits if (frame := _frame_lesion(visit, modality))]
        for modality in ("dermoscopic", "clinical")
    )
    frames: dict[str, Frame] = {}
    for visit, own in max(kinds, key=len):
        candidates = [
            each
            for each in _list_aligned_frames(case, visit, frames)
            if each["photo_id"] == own["photo_id"]
        ]
        best = max(candidates, key=lambda each: each["alignment"] == "scale", default=own)
        frames[own["photo_id"]] = best if frames else {**own, "alignment": "scale"}
    return list(frames.values())


def list_sizes(case: CaseFile) -> list[SizePoint]:
    """Relative to the start of the latest measured growth. Empty if no size was measured."""
    growths = [
        (visit, growth)
        for visit in sort_visits(case)
        if (growth := compute_total_growth(case, visit))
    ]
    if not growths:
        return []
    start = growths[-1][1].start
    return [
        SizePoint(visit_id=start["id"], area_ratio=1, area_interval=[1, 1], text="Baseline"),
        *(
            SizePoint(
                visit_id=visit["id"],
                area_ratio=growth.ratio,
                area_interval=growth.interval,
                text=growth.describe(),
            )
            for visit, growth in growths
            if growth.start["id"] == start["id"]
        ),
    ]
