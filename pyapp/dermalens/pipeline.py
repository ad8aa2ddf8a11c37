"""The order of the stages. A host drives it, and runs the networks for it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

import numpy as np

from dermalens.advice.judgement import Analysis, decide_modality, judge_lesion
from dermalens.advice.policy import advise_on_refusal
from dermalens.classify.verdict import read_verdict, start_classifier
from dermalens.findings.measurement import Measured, measure_lesion
from dermalens.intake.limits import MIN_SIDE
from dermalens.intake.photo import Picture, Source, get_short_side, open_picture
from dermalens.models.calibration import Calibration
from dermalens.models.request import Infer, Outputs
from dermalens.options import Options
from dermalens.schema.progress import Stage
from dermalens.screen import gate
from dermalens.segment.location import Located, Screened, Segment, locate_lesion, screen_photo
from dermalens.types import Photo, Refusal

MAX_PANEL_COUNT = 9  # of a figure's panels are searched for a lesion
NO_LESION_CODES = frozenset({"blank", "not_skin", "too_narrow"})
"""The refusals of a toolbar or a chart. A panel with any other may still show a lesion."""


async def _ignore_progress(_: Stage | Measured) -> None:
    return


@dataclass(frozen=True)
class Host:
    calibration: Calibration
    infer: Infer
    describe: Callable[[str], Awaitable[str]]
    """A model's metadata under `METADATA_KEY`, or nothing."""
    segment: Segment
    """Runs any segmenter but the network."""
    report: Callable[[Stage | Measured], Awaitable[None]] = _ignore_progress
    """Hears of each stage as it begins, and of the measurements. It may raise, to cancel."""


async def _screen_panel(source: Source, photo: Photo, host: Host) -> Screened:
    gate.check_pixels(photo)
    await host.report("outlining")
    screened = await screen_photo(source, photo, host.infer)
    gate.check_scene(screened.segmentation.scenes, host.calibration)
    gate.check_exposure(screened.black_level)
    return screened


async def _compute_cancer_probability(located: Located, host: Host) -> float:
    outputs = await start_classifier(located.photo, located.view, host.infer)
    fitted = host.calibration.modalities[located.modality]
    return read_verdict(outputs, located.view, fitted).malignant


async def _screen_figure(
    source: Source, picture: Picture, first: Photo, host: Host, *, is_chosen: bool
) -> Screened:
    """The panel most likely to show a cancer, unless the user has chosen `first`.

    Only the pictures decide, so that no option but a correction changes the panel.
    """
    regions = [first.region, *first.other_panels]
    candidates: list[Located] = []
    rival_count = max(len(regions) - MAX_PANEL_COUNT, 0)
    for region in regions[:MAX_PANEL_COUNT]:
        is_first = region == first.region
        try:
            panel = await _screen_panel(source, picture.view_panel(region), host)
            located = await locate_lesion(panel, Options(), host.infer, host.segment)
        except Refusal as refusal:
            rival_count += not is_first and refusal.code not in NO_LESION_CODES
            continue
        if is_first or (not is_chosen and get_short_side(region) >= MIN_SIDE):
            candidates.append(located)
        else:
            rival_count += 1
    if len(candidates) > 1:
        probabilities = [await _compute_cancer_probability(each, host) for each in candidates]
        chosen = candidates[int(np.argmax(probabilities))].screened
    else:
        chosen = candidates[0].screened if candidates else await _screen_panel(source, first, host)
    # A `first` that was refused may be the photo that the user meant.
    is_first_refused = bool(candidates) and candidates[0].screened.photo.region != first.region
    rival_count += max(len(candidates) - 1, 0) + is_first_refused
    photo = replace(chosen.photo, other_panels=tuple({*regions} - {chosen.photo.region}))
    return replace(chosen, photo=photo, rival_panel_count=rival_count)


async def screen(source: Source, options: Options, host: Host) -> Screened:
    await host.report("reading")
    picture = open_picture(source)
    point = np.mean(options.outline, 0).tolist() if options.outline else options.point
    photo = picture.photo(point)
    if photo.other_panels:
        return await _screen_figure(source, picture, photo, host, is_chosen=point is not None)
    return await _screen_panel(source, photo, host)


async def locate(source: Source, options: Options, host: Host) -> Located:
    return await locate_lesion(
        await screen(source, options, host), options, host.infer, host.segment
    )


async def _measure_and_judge(
    located: Located, options: Options, host: Host, classifying: Awaitable[Outputs]
) -> Analysis:
    await host.report("measuring")
    measured = measure_lesion(located, options)
    await host.report(measured)
    await host.report("classifying")
    outputs = await classifying
    with advise_on_refusal(options):
        gate.check_novelty(float(outputs["novelty"][0]), host.calibration)
    if (modality := decide_modality(located, options, outputs).modality) != located.modality:
        measured = measure_lesion(replace(located, modality=modality), options)
        await host.report(measured)
    return judge_lesion(measured, outputs, host.calibration)


async def analyse(source: Source, options: Options, host: Host) -> Analysis:
    """Raises `Refusal` for a picture that gets no verdict."""
    with advise_on_refusal(options):
        located = await locate(source, options, host)
    classifying = start_classifier(located.photo, located.view, host.infer)
    return await _measure_and_judge(located, options, host, classifying)


async def revise(earlier: Analysis, options: Options, host: Host) -> Analysis:
    """What `analyse` would give under these options. It reruns only what they change."""
    before = earlier.measured.located
    if options.measures_like(earlier.measured.options):
        return judge_lesion(
            replace(earlier.measured, options=options), earlier.outputs, host.calibration
        )
    with advise_on_refusal(options):
        whole = before.screened
        if whole.photo.other_panels:  # a click may have chosen another panel
            whole = await screen(whole.source, options, host)
        located = await locate_lesion(whole, options, host.infer, host.segment)

    async def remembered() -> Outputs:
        return earlier.outputs

    unmoved = (located.photo.region, located.view) == (before.photo.region, before.view)
    classifying = (
        remembered() if unmoved else start_classifier(located.photo, located.view, host.infer)
    )
    return await _measure_and_judge(located, options, host, classifying)
