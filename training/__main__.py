"""Trains, exports and calibrates both networks. Run it again to resume."""

import argparse
from pathlib import Path

import cv2
import torch

from training.loop import DEVICE
from training.stages import STAGES, TrainingRun

TEACHERS = {
    "cuda": "vit_large_patch14_reg4_dinov2.lvd142m",
    "cpu": "vit_small_patch14_dinov2.lvd142m",
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="a directory with index.csv, images/ and masks/")
    add("--out", type=Path, required=True, help="for the ONNX files and calibration.json")
    add("--work", type=Path, default=Path("runs"), help="for checkpoints (default: %(default)s)")
    add(
        "--negatives", type=Path, nargs="*", default=[], help="directories of pictures without skin"
    )
    add("--without", nargs="*", default=[], metavar="SOURCE", help="sources to leave out")
    add("--stages", nargs="+", choices=STAGES, help="default: all that have not finished")
    add("--seconds", type=float, help="the length of each stage that trains a network")
    add("--teacher", default=TEACHERS[DEVICE], help="a DINOv2 of timm (default: %(default)s)")
    arguments = parser.parse_args()

    torch.manual_seed(0)
    torch.backends.cudnn.benchmark = True
    cv2.setNumThreads(0)
    arguments.work.mkdir(parents=True, exist_ok=True)
    run = TrainingRun(
        data_directory=arguments.data,
        work_directory=arguments.work,
        output_directory=arguments.out,
        excluded_sources=tuple(arguments.without),
        negative_directories=arguments.negatives,
        teacher_name=arguments.teacher,
        seconds=arguments.seconds,
    )
    skipped = ["import"]  # the shipped weights carry their data's terms, so it is only by name
    if DEVICE != "cuda":
        skipped.append("classifier-teacher")  # too slow to pass its student
    remaining = [s for s in STAGES if s not in skipped and not run.get_path(s).exists()]
    for stage in arguments.stages or remaining:
        print(f"== {stage}", flush=True)
        run.run_stage(stage)


if __name__ == "__main__":
    main()
