"""Draws the outline network's training pictures: lesions with masks, and pictures to refuse."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from dermalens.types import Pixels
from training import augment, negatives
from training.images import LoadedExample
from training.sampling import WeightedPool, compute_source_weights

LEAST_PREDICTED_SHARE = 0.001  # of the photo; a smaller predicted mask is a failure of the teacher
MOST_PASTED_SHARE = 0.55  # of the photo; a larger lesion leaves no skin to take its contrast from
BARE_SKIN_ATTEMPT_COUNT = 50
NON_NAEVUS_WEIGHT = 1.5  # other diagnoses have fainter borders


@dataclass(frozen=True)
class Sample:
    image: Pixels
    mask: Pixels | None
    scenes: tuple[str, ...]
    """Any of these is a right answer."""


def _create_pool(examples: list[LoadedExample]) -> WeightedPool[LoadedExample]:
    rows = [loaded.example for loaded in examples]
    emphasis = np.where([row.diagnosis == "NV" for row in rows], 1, NON_NAEVUS_WEIGHT)
    return WeightedPool(examples, compute_source_weights(rows) * emphasis)


def _compute_lesion_share(loaded: LoadedExample) -> float:
    return 0.0 if loaded.mask is None else float(loaded.mask[::4, ::4].mean()) / 255


def _photograph(sample: Sample, rng: Generator) -> Sample:
    image = sample.image.copy()
    hidden = augment.clutter(image, rng, chance=0.12)
    mask = None if sample.mask is None else np.where(hidden > 200, np.uint8(0), sample.mask)
    return Sample(augment.simulate_camera(image, rng, strength=1.5), mask, sample.scenes)


class OutlineSampler:
    def __init__(self, examples: list[LoadedExample], pictures: list[Pixels], side: int) -> None:
        """`pictures` show no skin. `side` is that of the square samples, in pixels."""
        self.pictures, self.side = pictures, side
        published = [each for each in examples if each.example.mask_path]
        predicted = [
            each
            for each in examples
            if not each.example.mask_path and _compute_lesion_share(each) > LEAST_PREDICTED_SHARE
        ]
        clinical = [each for each in examples if each.example.modality == "clinical"]
        self.published = _create_pool(published)
        self.predicted = _create_pool(predicted or published)
        self.clinical = _create_pool(clinical or published)

    def draw_for_teacher(self, rng: Generator) -> Sample:
        if rng.random() < 0.2:
            return self._draw_distant(rng)
        return self._draw_lesion(self.published.draw(rng), rng)

    def draw_for_student(self, rng: Generator) -> Sample:
        kind = rng.random()
        if kind < 0.15:
            return self._draw_unreadable(rng)
        if kind < 0.18:
            return self._draw_distant(rng)
        return self._draw_any_lesion(rng)

    def _draw_any_lesion(self, rng: Generator) -> Sample:
        pool = self.published if rng.random() < 0.52 else self.predicted
        return self._draw_lesion(pool.draw(rng), rng)

    def _draw_lesion(self, loaded: LoadedExample, rng: Generator) -> Sample:
        assert loaded.mask is not None
        if rng.random() < 0.3:
            box = augment.jitter_box(loaded.view, rng, zoom=(0.7, 1.5), shift=0.05)
        else:
            box = augment.jitter_box(loaded.bounds, rng, zoom=(0.78, 1.06), shift=0.04)
        image, mask = augment.take_view([loaded.image, loaded.mask], box, self.side, rng, turn=0.25)
        return _photograph(Sample(image, mask, (loaded.example.modality,)), rng)

    def _draw_distant(self, rng: Generator) -> Sample:
        """An outlined lesion, made small and pasted onto the skin of a clinical photo."""
        loaded, side = self.published.draw(rng), self.side
        if _compute_lesion_share(loaded) > MOST_PASTED_SHARE:
            return self._draw_lesion(loaded, rng)
        assert loaded.mask is not None
        size = round(side * rng.uniform(0.15, 0.7))
        image, mask = augment.take_view(
            [loaded.image, loaded.mask], loaded.bounds, size, rng, turn=0
        )
        pigment = image / np.maximum(np.median(image[mask < 128], axis=0), 1)
        near = cv2.GaussianBlur(cv2.dilate(mask, np.ones((5, 5), np.uint8)), (0, 0), 1.5) / 255
        skin, pasted = self._draw_bare_skin(self.clinical, rng), np.zeros((side, side), np.uint8)
        top, left = np.rint(rng.beta(3, 3, 2) * (side - size)).astype(int)
        window = np.s_[top : top + size, left : left + size]
        skin[window] = np.clip(skin[window] * (1 + near[..., None] * (pigment - 1)), 0, 255)
        pasted[window] = mask
        return _photograph(Sample(skin, pasted, ("dermoscopic", "clinical")), rng)

    def _draw_bare_skin(self, pool: WeightedPool[LoadedExample], rng: Generator) -> Pixels:
        """A corner of a photo that the lesion does not reach. One without a mask is centred."""
        for _ in range(BARE_SKIN_ATTEMPT_COUNT):
            loaded = pool.draw(rng)
            share = rng.uniform(0.28, 0.5 if loaded.example.mask_path else 0.38)
            height, width = (np.array(loaded.image.shape[:2]) * share).astype(int)
            down, across = rng.choice([-1, 1], 2)
            if loaded.mask is None or loaded.mask[::down, ::across][:height, :width].max() < 32:
                break
        corner = np.ascontiguousarray(loaded.image[::down, ::across][:height, :width])
        return np.asarray(cv2.resize(corner, (self.side,) * 2, interpolation=cv2.INTER_CUBIC))

    def _draw_unreadable(self, rng: Generator) -> Sample:
        kind, side = rng.random(), self.side
        if kind < 0.2:
            pool = self.published if rng.random() < 0.65 else self.clinical
            return _photograph(Sample(self._draw_bare_skin(pool, rng), None, ("no_lesion",)), rng)
        if kind < 0.42:
            fault = str(rng.choice(["blurred", "too_dark", "glare"], p=[0.5, 0.2, 0.3]))
            spoilt = negatives.spoil(self._draw_any_lesion(rng).image, fault, rng)
            return Sample(augment.degrade(spoilt, rng), None, (fault,))
        if kind < 0.56:
            return Sample(self._draw_any_lesion(rng).image[..., ::-1], None, ("swapped_channels",))
        if kind < 0.89 and self.pictures:
            image = negatives.draw_other_subject(self.pictures, side, rng)
        else:
            image = (negatives.draw_page if rng.random() < 0.5 else negatives.draw_texture)(
                side, rng
            )
        [image] = augment.take_view([image], (0, 0, side, side), side, rng, turn=0.3)
        return _photograph(Sample(image, None, ("not_skin",)), rng)
