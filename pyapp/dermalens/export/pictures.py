"""The pictures of a result: the lesion's mask, and layers to lay over the photo."""

import io
from base64 import b64encode
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from dermalens.advice.judgement import Analysis
from dermalens.classify.heat import compute_heat
from dermalens.findings.colours import SWATCHES
from dermalens.findings.measurement import Measured
from dermalens.findings.swatches import REGION_SWATCHES, STRUCTURE_SWATCHES
from dermalens.intake.photo import Picture, Source, open_picture
from dermalens.rules.assessment import Assessment
from dermalens.segment.location import Located
from dermalens.types import Box, Mask, Pixels

HAIR_SWATCH = "#00e676"
HEAT_SWATCHES = {"heat_for": "#ffe600", "heat_against": "#2f7bff"}
FAINTEST_HEAT, FULL_HEAT = 2.0, 6.0  # of `compute_heat`; a vote under the first is not drawn
HEAT_OPACITIES, HEAT_LEVELS = (60, 190), 12  # the faintest level must still show on a dark lesion
TRANSPARENT = "#00000000"
PREVIEW_SIDE = 2048
QUALITIES = {"PNG": {"compress_level": 1}, "JPEG": {"quality": 95, "subsampling": 0}}


@dataclass(frozen=True, eq=False)
class Layer:
    image: Image.Image
    box: Box
    """The part of the upright original that `image` is stretched over."""
    legend: dict[str, str] = field(default_factory=dict)


def encoded(image: Image.Image, file_format: str, **settings: int) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, file_format, **settings)
    return buffer.getvalue()


def lesion_mask(located: Located) -> Image.Image:
    """255 inside the outline and 0 outside, at the size of the upright original."""
    mask = Image.new("L", located.photo.original_size)
    # Pillow rounds coordinates down, and paints the pixels that the polygon's edge runs through.
    points = located.photo.to_original(located.outline.points)
    inwards = np.sign(points.mean(0) - points) * 0.5
    ImageDraw.Draw(mask).polygon((points + inwards).ravel().tolist(), fill=255)
    return mask


def _painted(indices: Pixels, swatches: list[str]) -> Image.Image:
    """An index past the last swatch is transparent."""
    palette = [ImageColor.getcolor(swatch, "RGBA") for swatch in [*swatches, TRANSPARENT]]
    image = Image.fromarray(indices)
    image.putpalette(np.array(palette, np.uint8).tobytes(), "RGBA")
    return image


def _paint_mask(mask: Mask, swatch: str) -> Image.Image:
    return _painted((~mask).astype(np.uint8), [swatch])


def _get_cut_box(measured: Measured) -> Box:
    return measured.located.photo.box_to_original(measured.lesion.box)


def draw_finding_layers(measured: Measured, assessment: Assessment) -> dict[str, Layer]:
    """Hair, colours, and each finding that is present and localised."""
    layers = {"hair": Layer(_paint_mask(measured.hair, HAIR_SWATCH), measured.located.photo.region)}
    if (colours := assessment.colours) is None:
        return layers
    box, findings = _get_cut_box(measured), assessment.findings
    rejected = [n for n in SWATCHES if findings[n].source == "clinician" and not findings[n].value]
    legend = {n: s for n, s in SWATCHES.items() if colours.shares[n] > 0 and n not in rejected}
    swatches = [legend.get(name, TRANSPARENT) for name in SWATCHES]
    layers["colours"] = Layer(_painted(colours.map, swatches), box, legend)
    for name, swatch in REGION_SWATCHES.items():
        if (region := findings[name].region) is not None:
            layers[name] = Layer(_paint_mask(region, swatch), box, {name: swatch})
    return layers


def draw_heat_layers(analysis: Analysis) -> dict[str, Layer]:
    """`heat_for` and `heat_against` where there is such evidence, and `heat` with both."""
    heat = compute_heat(analysis.verdict, analysis.measured.lesion)
    ramp = np.clip((np.abs(heat) - FAINTEST_HEAT) / (FULL_HEAT - FAINTEST_HEAT), 0, 1)
    levels = np.ceil(ramp * (HEAT_LEVELS - 1)).astype(np.uint8)
    indices = np.where(heat < 0, levels + HEAT_LEVELS, levels)
    opacities = np.rint(np.r_[0, np.linspace(*HEAT_OPACITIES, HEAT_LEVELS - 1)]).astype(int)

    def draw_sides(legend: dict[str, str]) -> Layer:
        swatches = [
            f"{swatch}{opacity * (name in legend):02x}"
            for name, swatch in HEAT_SWATCHES.items()
            for opacity in opacities.tolist()
        ]
        return Layer(_painted(indices, swatches), _get_cut_box(analysis.measured), legend)

    extremes = zip(HEAT_SWATCHES.items(), (heat.max(), -heat.min()), strict=True)
    drawn = {name: swatch for (name, swatch), extreme in extremes if extreme > FAINTEST_HEAT}
    return {"heat": draw_sides(drawn)} | {name: draw_sides({name: drawn[name]}) for name in drawn}


def all_layers(analysis: Analysis) -> dict[str, Layer]:
    """In RGBA. What is absent or not localised has an empty layer, and `structures` joins five."""
    measured, assessment = analysis.measured, analysis.assessment
    layers = draw_finding_layers(measured, assessment) | draw_heat_layers(analysis)
    layers = {n: replace(each, image=each.image.convert("RGBA")) for n, each in layers.items()}
    heat = layers["heat"]
    for name in (*HEAT_SWATCHES, *(REGION_SWATCHES if assessment.findings else ())):
        layers.setdefault(name, Layer(Image.new("RGBA", heat.image.size), heat.box))
    if assessment.findings:
        structures, legend = Image.new("RGBA", heat.image.size), dict[str, str]()
        for name in STRUCTURE_SWATCHES:
            structures.alpha_composite(layers[name].image)
            legend |= layers[name].legend
        layers["structures"] = Layer(structures, heat.box, legend)
    return layers


def render_preview(picture: Picture) -> Image.Image:
    return Image.fromarray(picture.whole(min(max(picture.image.size), PREVIEW_SIDE)).pixels)


def open_preview(source: Source) -> Picture:
    return open_picture(source, long_side=PREVIEW_SIDE * 3 // 4)


def preview(source: Source) -> Image.Image:
    """The whole photo as the analysis decodes it: upright, in sRGB, and without metadata."""
    return render_preview(open_preview(source))


def data_url(image: Image.Image, file_format: Literal["PNG", "JPEG"] = "PNG") -> str:
    content = encoded(image, file_format, **QUALITIES[file_format])
    return f"data:image/{file_format.lower()};base64,{b64encode(content).decode()}"
