"""The stages of a training run. Each reads and writes files in the work directory."""

import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from torch import nn

from dermalens.hosts.native.runtime import SHIPPED_MODELS
from dermalens.models.views import CLASSIFIER_SIDE, square
from training import export, head
from training.calibrate import calibrate
from training.classifier import get_trained_modules, train_classifier, train_classifier_teacher
from training.dataset import Example, Fold, read_examples
from training.detectors import collect_data, fit_probes, select_learnable
from training.finding_views import ViewCache
from training.images import LoadedExample, load_examples
from training.labels import read_labels
from training.loop import DEVICE, Schedule, load_weights
from training.networks import Classifier, OutlineNetwork
from training.onnx_import import import_classifier
from training.outline import predict_masks, train_outline, train_outline_teacher
from training.quantisation import quantise_blocks
from training.sampling import compute_sampling_probabilities
from training.teachers import ClassifierTeacher, OutlineTeacher

GPU_SCHEDULES = {  # seconds and batch size
    "outline-teacher": (70, 48),
    "outline": (400, 128),
    "classifier-teacher": (330, 64),
    "classifier": (750, 128),
}
STAGES = (
    "import",
    *("outline-teacher", "outline"),
    *("descriptors", "head", "classifier-teacher", "classifier"),
    *("export", "calibration"),
)
CPU_SLOWDOWN, CPU_BATCH_SIZE = 6, 16
AUGMENTED_VIEW_COUNT = 24_000
KNOWN_IMAGE_COUNT = 512  # whose embeddings define what is familiar
RANGE_VIEW_COUNT = 64  # from which the ranges of the integer products' inputs are measured
CONTINUED_RATE_SCALE = 0.5


@dataclass(frozen=True)
class TrainingRun:
    data_directory: Path
    work_directory: Path
    output_directory: Path
    excluded_sources: tuple[str, ...]
    negative_directories: list[Path]
    teacher_name: str
    seconds: float | None

    def get_path(self, name: str) -> Path:
        return self.work_directory / f"{name}.pt"

    def read_fold(self, fold: Fold) -> list[Example]:
        examples = read_examples(self.data_directory, fold)
        return [each for each in examples if not each.source.startswith(self.excluded_sources)]

    @cached_property
    def loaded_examples(self) -> list[LoadedExample]:
        return load_examples(self.read_fold("fit"), self.work_directory / "masks")

    def _create_schedule(self, stage: str) -> Schedule:
        """A stage that has run before continues from its weights, at a lower learning rate."""
        seconds, batch_size = GPU_SCHEDULES[stage]
        if DEVICE == "cpu":
            seconds, batch_size = CPU_SLOWDOWN * seconds, CPU_BATCH_SIZE
        rate_scale = CONTINUED_RATE_SCALE if self.get_path(stage).exists() else 1
        return Schedule(self.seconds or seconds, batch_size, self.get_path(stage), rate_scale)

    def _load_if_trained[Network: nn.Module](self, network: Network, stage: str) -> Network:
        if self.get_path(stage).exists():
            load_weights(network, self.get_path(stage))
        return network

    def _load_classifier(self) -> Classifier:
        classifier = Classifier()
        load_weights(classifier.frozen_head, self.get_path("head"))
        self._load_if_trained(get_trained_modules(classifier), "classifier")
        return classifier

    def _read_descriptors(self, pattern: str) -> tuple[list[Example], torch.Tensor]:
        paths = sorted(self.work_directory.glob(f"descriptors-{pattern}.pt"))
        return head.read_descriptors(paths, self.read_fold("fit"))

    def _predict_masks(self) -> None:
        stage = "outline-teacher"
        teacher = self._load_if_trained(OutlineTeacher(self.teacher_name), stage)
        train_outline_teacher(teacher, self.loaded_examples, self._create_schedule(stage))
        load_weights(teacher, self.get_path(stage))
        unlabelled = [each for each in self.loaded_examples if not each.example.mask_path]
        predict_masks(teacher, unlabelled, self.work_directory / "masks")
        del self.__dict__["loaded_examples"]  # later stages load the predicted masks too

    def _train_classifier(self) -> None:
        teacher = None
        if self.get_path(stage := "classifier-teacher").exists():
            teacher = self._load_if_trained(ClassifierTeacher(self.teacher_name), stage)
        schedule = self._create_schedule("classifier")
        train_classifier(self._load_classifier(), self.loaded_examples, teacher, schedule)

    def _describe_views(self) -> None:
        classifier, examples = Classifier(), self.loaded_examples
        if not (path := self.get_path("descriptors-plain")).exists():
            head.describe_plain_views(classifier, examples, path)
        seed = len(list(self.work_directory.glob("descriptors-*.pt")))
        path = self.get_path(f"descriptors-{seed}")
        head.describe_augmented_views(
            classifier, examples, path, count=AUGMENTED_VIEW_COUNT, seed=seed
        )

    def _fit_head(self) -> None:
        frozen_head = Classifier().frozen_head
        head.fit_head(frozen_head, *self._read_descriptors("*"))
        torch.save(frozen_head.state_dict(), self.get_path("head"))

    def _import_networks(self) -> None:
        """Starts from the networks in the output directory, or else from the shipped ones."""
        self.output_directory.mkdir(parents=True, exist_ok=True)
        for name in ("outline.onnx", "classifier.onnx"):
            if not (self.output_directory / name).exists():
                shutil.copy(SHIPPED_MODELS / name, self.output_directory)
        classifier, known = import_classifier(self.output_directory / "classifier.onnx")
        torch.save(classifier.frozen_head.state_dict(), self.get_path("head"))
        torch.save(get_trained_modules(classifier).state_dict(), self.get_path("classifier"))
        torch.save(known, self.get_path("known-embeddings"))

    def _choose_known_embeddings(self) -> torch.Tensor:
        if not self.get_path("descriptors-plain").exists():
            imported: torch.Tensor = torch.load(self.get_path("known-embeddings"))
            return imported
        examples, descriptors = self._read_descriptors("plain")
        count = min(KNOWN_IMAGE_COUNT, len(examples))
        weights = compute_sampling_probabilities(examples)
        rows = np.random.default_rng(0).choice(len(examples), count, False, weights)
        return export.get_embeddings(descriptors[rows])

    def _sample_views(self) -> torch.Tensor:
        examples = self.read_fold("fit")
        stride = max(len(examples) // RANGE_VIEW_COUNT, 1)
        loaded = load_examples(examples[::stride], self.work_directory / "masks")
        views = [square(each.image, CLASSIFIER_SIDE, each.view) for each in loaded]
        return torch.from_numpy(np.stack(views))

    def _export_networks(self) -> None:
        output_directory = self.output_directory
        is_imported = self.get_path("known-embeddings").exists()
        for stage in ("head", "classifier", *(() if is_imported else ("outline",))):
            if not self.get_path(stage).exists():
                raise ValueError(f"{self.get_path(stage)} is missing: run the stage {stage} first.")
        if self.get_path("outline").exists():
            outline = self._load_if_trained(OutlineNetwork(), "outline")
            export.export_outline(outline, output_directory / "outline.onnx")
        classifier, examples, probes = self._load_classifier(), self.read_fold("fit"), None
        if labels := select_learnable(read_labels(self.data_directory), examples):
            views = ViewCache(classifier, output_directory, self.work_directory / "finding-views")
            probes = fit_probes(collect_data(examples, labels, views), labels)
        known, path = self._choose_known_embeddings(), output_directory / "classifier.onnx"
        quantise_blocks(classifier.cpu(), self._sample_views())
        export.export_classifier(classifier, known, probes, path)

    def run_stage(self, stage: str) -> None:
        match stage:
            case "import":
                self._import_networks()
            case "outline-teacher":
                self._predict_masks()
            case "outline":
                network = self._load_if_trained(OutlineNetwork(), stage)
                schedule = self._create_schedule(stage)
                train_outline(network, self.loaded_examples, self.negative_directories, schedule)
            case "classifier-teacher":
                teacher = self._load_if_trained(ClassifierTeacher(self.teacher_name), stage)
                train_classifier_teacher(
                    teacher, self.loaded_examples, self._create_schedule(stage)
                )
            case "classifier":
                self._train_classifier()
            case "descriptors":
                self._describe_views()
            case "head":
                self._fit_head()
            case "export":
                self._export_networks()
            case "calibration":
                folds = self.read_fold("calibration"), self.read_fold("fit")
                calibrate(*folds, self.output_directory)
        torch.compiler.reset()
