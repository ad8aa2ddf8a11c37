"""Reviews a lesion's record: what is out of date, what it advises, and how it ranks."""

from collections.abc import Collection, Mapping

from dermalens.advice.policy import has_cause
from dermalens.record.advice import compute_visit_advice, get_analysed_results
from dermalens.record.entries import (
    compute_carried_age,
    get_carried_history,
    get_previous_visit,
    sort_visits,
)
from dermalens.record.growth import describe_changes, describe_growth_rate
from dermalens.record.inputs import (
    get_current_result,
    get_stored_change,
    plan_analysis,
    plan_comparisons,
)
from dermalens.record.series import list_frames, list_sizes
from dermalens.record.triage import triage_lesion
from dermalens.record.verdicts import describe_missing_result, find_photo_problems, review_verdict
from dermalens.record.wording import format_change_figures, format_checklist, format_headline
from dermalens.schema.record import CaseFile, PhotoRecord, VisitRecord
from dermalens.schema.review import ComparisonReview, LesionReview, PhotoReview, VisitReview

KEY_QUESTIONS = {
    "melanocytic": ("growing", "changed", "bleeding"),
    "other": ("growing", "bleeding", "not_healing"),
}
"""By the likeliest kind of lesion. A yes to any of them sets a deadline of two weeks."""


def find_caveats(case: CaseFile, visit: VisitRecord) -> list[str]:
    """What the visit's advice could not take into account."""
    caveats = []
    if get_analysed_results(case, visit) and find_photo_problems(case, visit):
        caveats.append("One of this visit's photos has no result.")
    caveats += (f"{title}: {text}" for title, text in describe_changes(case, visit).items())
    return caveats


def _review_photo(
    case: CaseFile,
    visit: VisitRecord,
    photo: PhotoRecord,
    *,
    has_image: bool,
    models: Mapping[str, str],
) -> PhotoReview:
    result = get_current_result(case, visit, photo)
    analysed = result if result and result["status"] == "ok" else None
    checklists = analysed["checklists"] if analysed else {}
    is_analysable = has_image and photo["role"] != "overview"
    return PhotoReview(
        task=plan_analysis(case, visit, photo) if is_analysable else None,
        is_current=result is not None,
        problem=describe_missing_result(case, visit, photo),
        is_from_other_networks=bool(analysed and analysed["provenance"]["models"] != models),
        verdict=review_verdict(case, visit, analysed) if analysed else None,
        checklist_texts={name: format_checklist(each, visit) for name, each in checklists.items()},
    )


def _review_visit(case: CaseFile, visit: VisitRecord, image_ids: Collection[str]) -> VisitReview:
    advice, previous = compute_visit_advice(case, visit), get_previous_visit(case, visit)
    results = get_analysed_results(case, visit)
    is_melanocytic = all(review_verdict(case, visit, r)["is_melanocytic"] for r in results)
    comparisons = [
        ComparisonReview(
            task=task,
            has_images=task["before_id"] in image_ids and task["after_id"] in image_ids,
            figures=format_change_figures(get_stored_change(visit, task)),
        )
        for task in plan_comparisons(case, visit)
    ]
    return VisitReview(
        advice=advice.to_dict() if has_cause(advice) else None,
        headline=format_headline(advice),
        key_questions=[*KEY_QUESTIONS["melanocytic" if is_melanocytic else "other"]],
        caveats=find_caveats(case, visit),
        carried_age_years=compute_carried_age(case, visit),
        carried_history=get_carried_history(case, visit),
        previous_visit_id=previous["id"] if previous else None,
        comparisons=comparisons,
        growth_rate=describe_growth_rate(case, visit),
    )


def review_lesion(
    case: CaseFile, *, image_ids: Collection[str], models: Mapping[str, str]
) -> LesionReview:
    """`image_ids` are the photos that can be analysed, and `models` the networks' hashes."""
    visits = sort_visits(case)
    return LesionReview(
        photos={
            photo["id"]: _review_photo(
                case, visit, photo, has_image=photo["id"] in image_ids, models=models
            )
            for visit in visits
            for photo in visit["photos"]
        },
        visits={visit["id"]: _review_visit(case, visit, image_ids) for visit in visits},
        visit_order=[visit["id"] for visit in visits],
        frames=list_frames(case),
        sizes=list_sizes(case),
        triage=triage_lesion(case),
    )
