"""`dermalens apply`: one method of the catalogue over files and directories."""

from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path

from dermalens.export.pictures import encoded
from dermalens.export.summary import as_text
from dermalens.hosts.cli import outputs
from dermalens.hosts.cli.batch_runner import BatchRunner
from dermalens.hosts.library import methods
from dermalens.hosts.native import runtime
from dermalens.hosts.native.discovery import find_inputs, is_batch_output
from dermalens.literature.apply import REFERENCES, reference_needed
from dermalens.options import Options
from dermalens.types import Json, Refusal


@dataclass(frozen=True)
class ApplyBatch:
    method: str
    output_directory: Path
    reference: Path | None
    options: Options
    models: Path | None
    overwrite: bool

    def _get_output_paths(self, name: Path) -> tuple[Path, Path]:
        stem = f"{name}.{self.method}"
        return self.output_directory / f"{stem}.json", self.output_directory / f"{stem}.png"

    def _process_file(self, file: Path, name: Path) -> Json:
        row, picture = {"file": as_text(name.as_posix()), "status": "ok"}, None
        try:
            answer = methods.apply(
                self.method,
                file,
                reference=self.reference,
                models=self.models,
                **asdict(self.options),
            )
            document, picture = answer.to_dict(), encoded(answer.picture(), "PNG", compress_level=2)
        except Refusal as refusal:
            document = refusal.to_dict()
            row |= {"status": "refused", "message": refusal.message}
        json_path, picture_path = self._get_output_paths(name)
        contents = {json_path: outputs.encode_json(document), picture_path: picture}
        outputs.write_outputs(contents, overwrite=self.overwrite)
        return row

    def run(self, paths: list[Path], *, jobs: int | None) -> int:
        """Returns the exit status."""
        runtime.get_host(self.models)
        kind = reference_needed(self.method)
        if kind and not (self.reference and self.reference.is_file()):
            raise ValueError(f"{self.method} needs --reference: {REFERENCES[kind]}")
        outputs.check_output_directory(self.output_directory)
        inputs = find_inputs(paths, lambda path: is_batch_output(path, self.output_directory))
        output_paths = chain(*map(self._get_output_paths, inputs.names.values()))
        outputs.check_inputs_preserved(output_paths, [*inputs.names, self.reference])
        runner = BatchRunner(inputs, jobs)
        runner.run_all(self._process_file, self._get_output_paths)
        return runner.print_totals()
