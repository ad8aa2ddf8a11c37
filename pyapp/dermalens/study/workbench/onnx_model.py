"""A fitted recipe as an ONNX file: `rows` in, `scores` out."""

import hashlib
import json
from dataclasses import asdict

import numpy as np
from sklearn.decomposition import PCA

from dermalens.literature.opinion import About
from dermalens.models.request import METADATA_KEY
from dermalens.study.workbench.comparison import FittedRecipe, Selection
from dermalens.study.workbench.onnx_classifiers import write_classifier
from dermalens.study.workbench.onnx_graph import Graph, serialise_model
from dermalens.study.workbench.samples import Samples


def _write_selection(selection: Selection, graph: Graph, rows: str) -> str:
    add = graph.add_node
    standardisation = selection.standardisation
    rows = add("Where", add("IsNaN", rows), standardisation.medians, rows)
    rows = add("Div", add("Sub", rows, standardisation.means), standardisation.deviations)
    for projection in selection.projections:
        if isinstance(projection, PCA):  # z-scores have a mean of 0 already
            rows = add("MatMul", rows, projection.components_.T)
        else:
            rows = add("MatMul", rows, projection.scalings_[:, :1])
    return rows


def export_model(
    fitted: FittedRecipe, samples: Samples, *, title: str, target: str, segmenter: str = "network"
) -> bytes:
    """A model that `analyse` and the page can load. `scores` has a column for each class."""
    graph, columns = Graph("model"), fitted.selection.columns
    rows = _write_selection(fitted.selection, graph, "rows")
    scores = write_classifier(fitted.model, graph, rows)
    graph.add_node("Concat", graph.add_node("Sub", 1, scores), scores, axis=1, outputs=["scores"])
    serialised = graph.serialise({"rows": len(columns)}, {"scores": 2})
    about = About(
        title=title,
        target=target,
        segmenter=segmenter,
        inputs=[samples.names[column] for column in columns],
        typical=np.nanmedian(samples.rows[:, columns], axis=0).tolist(),
        sha256=hashlib.sha256(serialised).hexdigest(),
    )
    return serialise_model(serialised, {METADATA_KEY: json.dumps(asdict(about))})
