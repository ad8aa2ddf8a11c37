"""What has changed in a lesion between two photos. Zoom is not growth."""

import cmath
import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from dermalens.advice.actions import Advice
from dermalens.advice.change import advise_on_change, advise_on_mismatch
from dermalens.features.shape import compactness, longest_chord
from dermalens.findings.colours import colours_of
from dermalens.findings.measurement import Measured
from dermalens.followup.appearance import Appearance, compare_appearance
from dermalens.followup.border import DIRECTIONS, RAY_COUNT, Border
from dermalens.followup.flow import compute_flow
from dermalens.followup.profiles import register_profiles
from dermalens.followup.registration import Registration, prepare_view, register_lesion
from dermalens.followup.scale import Scale, calibrate_scale, separate_lesion_from_skin
from dermalens.followup.size import Size, choose_border, estimate_size
from dermalens.followup.transform import Affine, Values, to_points, to_positions
from dermalens.types import Outline
from dermalens.vocabulary import COLOURS

UNEVEN_SECTOR = RAY_COUNT // 10
UNEVEN_ADVANCE = 0.15  # of the local radius, beyond the median of the border


@dataclass(frozen=True, eq=False)
class Alignment:
    """Of two photos of one lesion."""

    lesion: Affine
    """From the earlier photo's working pixels to the later one's, as are all transforms here."""
    border: Border
    scale: Scale | None
    size: Size
    appearance: Appearance

    @property
    def transform(self) -> Affine:
        """By the scale if there is one. Otherwise by the lesion, which hides even growth."""
        return self.scale.transform if self.scale else self.lesion

    @cached_property
    def advances(self) -> Values:
        """For each of `DIRECTIONS`, how far the border has moved out, over the local radius."""
        edge = self.border.positions
        moved = (self.transform.invert() @ self.lesion)(self.border.move_points(edge))
        return np.asarray(np.abs(moved - self.border.centre) / self.border.radii - 1)

    @cached_property
    def uneven_direction(self) -> complex | None:
        """Where one part of the border has advanced much further than the rest, if it has."""
        if self.size.obstacle == "hidden_border":
            return None
        excess = (self.advances - max(np.median(self.advances), 0)) * self.border.is_visible
        sustained = ndimage.minimum_filter1d(excess, UNEVEN_SECTOR, mode="wrap")
        # A raised lesion slides over its skin under the glass, and so withdraws on the other side.
        opposite = np.roll(
            ndimage.uniform_filter1d(excess, RAY_COUNT // 4, mode="wrap"), RAY_COUNT // 2
        )
        sustained += np.minimum(opposite, 0)
        return complex(DIRECTIONS[sustained.argmax()]) if sustained.max() > UNEVEN_ADVANCE else None


@dataclass(frozen=True, eq=False)
class Change:
    before: Measured
    after: Measured
    registration: Registration
    alignment: Alignment | None = None
    """None if the photos do not show the same lesion."""

    @cached_property
    def outlines(self) -> tuple[Outline, Outline] | None:
        """The earlier outline, and the same moved with the border, in the earlier working pixels.

        None if too much of the border is hidden. Only the second one's points are moved.
        """
        if (alignment := self.alignment) is None or alignment.size.obstacle == "hidden_border":
            return None
        earlier = alignment.border.outline
        moved = alignment.border.move_points(to_positions(earlier.points))
        points = to_points((alignment.transform.invert() @ alignment.lesion)(moved))
        return earlier, Outline(earlier.mask, points)

    @property
    def diameter_ratio(self) -> float | None:
        if not (self.outlines and self.alignment and self.alignment.size.area_ratio):
            return None
        first, second = (math.dist(*longest_chord(each).tolist()) for each in self.outlines)
        return second / first

    @property
    def shape_difference(self) -> float | None:
        """One minus the Jaccard index, with the outlines made equally large and concentric."""
        if not (self.outlines and self.alignment):
            return None
        shares = self.alignment.border.area_shares
        radii = 1 + self.alignment.advances
        radii -= (2 * np.mean(radii * DIRECTIONS) * DIRECTIONS.conj()).real
        areas = radii**2 / (shares @ radii**2)
        return 1 - float(shares @ np.minimum(areas, 1) / (shares @ np.maximum(areas, 1)))

    @property
    def compactness_ratio(self) -> float | None:
        return self.outlines and compactness(self.outlines[1]) / compactness(self.outlines[0])

    @property
    def uneven_growth_hour(self) -> int | None:
        """The direction of uneven growth on a clock face laid over the earlier photo."""
        if not (self.alignment and (direction := self.alignment.uneven_direction)):
            return None
        return round(cmath.phase(1j * direction) / math.tau * 12) % 12 or 12

    @cached_property
    def colour_shares(self) -> dict[str, tuple[float, float]]:
        """Each colour's share of the lesion, before and after."""
        first, second = (
            (each.dermoscopy.colours if each.dermoscopy else colours_of(each.lesion)).shares
            for each in (self.before, self.after)
        )
        return {name: (first[name], second[name]) for name in COLOURS}

    @cached_property
    def advice(self) -> Advice | None:
        if (alignment := self.alignment) is None:
            return advise_on_mismatch()
        return advise_on_change(
            area_ratio=alignment.size.area_ratio,
            interval=alignment.size.interval,
            uneven_growth_hour=self.uneven_growth_hour,
            shape_difference=self.shape_difference,
            new_colours=[*alignment.appearance.colours],
            new_structures=[*alignment.appearance.structures],
        )


def _compute_calibrated_zoom(before: Measured, after: Measured) -> float | None:
    if not (before.mm_per_pixel and after.mm_per_pixel):
        return None
    first, second = (float(each.located.photo.scale.mean()) for each in (before, after))
    return before.mm_per_pixel * first / (after.mm_per_pixel * second)


def measure_change(before: Measured, after: Measured) -> Change:
    earlier, later = prepare_view(before), prepare_view(after)
    registration = register_lesion(earlier, later)
    if not registration.is_same_lesion:
        return Change(before, after, registration)
    lesion = registration.transform
    flow = compute_flow(earlier, later, lesion)
    front, skin_scale = separate_lesion_from_skin(flow, earlier.outline, lesion)
    scales = [skin_scale]
    if zoom := _compute_calibrated_zoom(before, after):
        scales.append(calibrate_scale(lesion, earlier.centre, zoom))
    scale = min(filter(None, scales), key=lambda each: each.deviation, default=None)
    pigment = register_profiles(earlier, later, lesion)
    border = choose_border(front, pigment, lesion, scale.transform if scale else lesion)
    appearance = compare_appearance((before, after), (earlier, later), lesion)
    outline_ratio = later.outline.area / earlier.outline.area
    size = estimate_size(border, front, lesion, scale, outline_ratio=outline_ratio)
    return Change(before, after, registration, Alignment(lesion, border, scale, size, appearance))
