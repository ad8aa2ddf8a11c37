"""`dermalens analyse`: files and directories in; a JSON and a mask each, and a summary, out."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from dermalens.advice.policy import advise_on_refusal
from dermalens.export import summary
from dermalens.export.document import provenance
from dermalens.export.pictures import encoded
from dermalens.hosts.cli import outputs
from dermalens.hosts.cli.batch_runner import BatchRunner
from dermalens.hosts.cli.summary_file import read_summary, update_summary
from dermalens.hosts.library import photos
from dermalens.hosts.native import runtime
from dermalens.hosts.native.discovery import (
    SUMMARY_NAME,
    find_inputs,
    is_batch_output,
    read_result,
)
from dermalens.options import Options
from dermalens.schema.result import Provenance
from dermalens.types import Json, Refusal

if TYPE_CHECKING:
    from dermalens.hosts.native.cluster import Cluster

Analyser = Callable[[bytes], tuple[Json, bytes]]
"""From a photo to its result, and its mask as a PNG."""


@dataclass(frozen=True)
class Batch:
    output_directory: Path
    options: Options
    models: Path | None
    feature_model: str | None
    overwrite: bool = False

    def _get_provenance(self) -> Provenance:
        return provenance(self.options, runtime.get_host(self.models).calibration)

    def _get_feature_model_hash(self) -> str | None:
        if self.feature_model is None:
            return None
        return photos.describe_feature_model(self.feature_model, self.options, self.models).sha256

    def _get_output_paths(self, name: Path) -> tuple[Path, Path]:
        return self.output_directory / f"{name}.json", self.output_directory / f"{name}.mask.png"

    def _is_result_of(self, document: Json, data: bytes) -> bool:
        """Whether it was made from the same bytes, with the same options and models."""
        return bool(
            document.get("image", {}).get("sha256") == hashlib.sha256(data).hexdigest()
            and document.get("provenance") == self._get_provenance()
            and document.get("feature_model", {}).get("sha256") == self._get_feature_model_hash()
        )

    def _analyse_locally(self, data: bytes) -> tuple[Json, bytes]:
        result = photos.analyse_with(data, self.options, self.models, self.feature_model)
        return result.to_dict(), encoded(result.mask(), "PNG", compress_level=2)

    def _analyse_on_cluster(self, cluster: Cluster, data: bytes) -> tuple[Json, bytes]:
        document, mask = cluster.run(self._analyse_locally, data)
        if document["provenance"] != self._get_provenance():
            raise RuntimeError("The cluster has another version of Dermalens, or other networks.")
        return document, mask

    def _process_file(self, analyse: Analyser, file: Path, name: Path) -> Json:
        json_path, mask_path = self._get_output_paths(name)
        stored, overwrite, mask = read_result(json_path), self.overwrite, None
        try:
            with advise_on_refusal(self.options):
                data = photos.read_file(file)
            if stored and self._is_result_of(stored, data):
                if mask_path.is_file() and mask_path.stat().st_size:
                    return summary.summary_row(name.as_posix(), stored)
                overwrite = True  # it was interrupted before its mask was written
            elif stored and stored["status"] == "ok" and not overwrite:
                raise outputs.OutputConflictError(json_path)
            document, mask = analyse(data)
        except Refusal as refusal:
            document = refusal.to_dict()
        contents = {json_path: outputs.encode_json(document), mask_path: mask}
        outputs.write_outputs(contents, overwrite=overwrite)
        return summary.summary_row(name.as_posix(), document)

    def run(self, paths: list[Path], *, jobs: int | None, cluster: Cluster | None = None) -> int:
        """Returns the exit status."""
        runtime.get_host(self.models)  # an invalid model is one error, not one for each file
        self._get_feature_model_hash()
        outputs.check_output_directory(self.output_directory)
        inputs = find_inputs(paths, lambda path: is_batch_output(path, self.output_directory))
        summary_path = self.output_directory / SUMMARY_NAME
        output_paths = chain([summary_path], *map(self._get_output_paths, inputs.names.values()))
        outputs.check_inputs_preserved(output_paths, inputs.names)
        read_summary(summary_path, overwrite=self.overwrite)

        analyse: Analyser = self._analyse_locally
        if cluster:
            runner = BatchRunner(inputs, cluster.jobs, cluster.senders)
            analyse = partial(self._analyse_on_cluster, cluster)
        else:
            runner = BatchRunner(inputs, jobs)
        rows = runner.run_all(partial(self._process_file, analyse), self._get_output_paths)
        update_summary(summary_path, rows, overwrite=self.overwrite)
        return runner.print_totals()
