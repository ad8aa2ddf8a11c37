"""The page's worklist as CSV: a row for each photo of each lesion's latest visit."""

import csv
import io
from collections.abc import Iterator, Mapping

from dermalens import vocabulary
from dermalens.export.summary import COLUMNS, as_text, summary_row
from dermalens.record.advice import compute_visit_advice
from dermalens.record.entries import sort_visits
from dermalens.record.inputs import get_current_result
from dermalens.schema.record import CaseFile

VISIT_COLUMNS = ("reference", "site", "side", "date", "visit_band", "diagnosis", "plan")
DEADLINE_COLUMN = "visit_within_days"


def _list_rows(case: CaseFile, file_names: Mapping[str, str]) -> Iterator[Mapping[str, object]]:
    visit = sort_visits(case)[-1]
    advice = compute_visit_advice(case, visit)
    texts = (
        *(case["reference"], case["site"], case["side"], visit["date"]),
        *(
            advice.band,
            visit["diagnosis"],
            visit["plan"] or vocabulary.OUTCOMES.get(visit["outcome"] or ""),
        ),
    )
    shared = {name: as_text(text or "") for name, text in zip(VISIT_COLUMNS, texts, strict=True)}
    rows = []
    for photo in visit["photos"]:
        name, result = file_names.get(photo["id"], ""), get_current_result(case, visit, photo)
        waiting = {"file": as_text(name), "status": "waiting"}
        rows.append(summary_row(name, dict(result)) if result else waiting)
    for row in rows or [{}]:
        yield {**row, **shared, DEADLINE_COLUMN: advice.within_days}


def format_worklist(
    cases: list[CaseFile], file_names: Mapping[str, str], unread_files: list[tuple[str, str]]
) -> str:
    """`file_names` is by photo id. `unread_files` has the name and the problem of each."""
    table = io.StringIO()
    writer = csv.DictWriter(table, (*VISIT_COLUMNS, *COLUMNS, DEADLINE_COLUMN))
    writer.writeheader()
    for name, problem in unread_files:
        writer.writerow({"file": as_text(name), "status": "refused", "message": as_text(problem)})
    for case in cases:
        writer.writerows(_list_rows(case, file_names))
    return table.getvalue()
