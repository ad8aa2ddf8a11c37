"""The function behind each preprocessor's name."""

from collections.abc import Callable, Mapping

from dermalens.literature.preprocess import background, constancy, denoise, equalise, grey
from dermalens.types import Pixels, Plane

PREPROCESSORS: Mapping[str, Callable[..., Pixels | Plane]] = {
    "dullrazor": denoise.dull_razor,
    "median": denoise.median,
    "karhunen-loeve": grey.karhunen_loeve,
    "log-karhunen-loeve": grey.log_karhunen_loeve,
    "blue-channel": grey.blue_channel,
    "geometric-mean": grey.geometric_mean,
    "hsl-lightness": grey.hsl_lightness,
    "equalised-luminance": grey.equalised_luminance,
    "optimised-grey": grey.optimised_grey,
    "histogram-pursuit": grey.histogram_pursuit,
    "reference-skin": constancy.reference_skin,
    "adaptive-equalisation": equalise.adaptive_equalisation,
    "fitted-background": background.fitted_background,
    "row-background": background.row_background,
    "flat-field": background.flat_field,
    "intrinsic-image": equalise.intrinsic_normalisation,
    "shades-of-grey": constancy.shades_of_grey,
    "colour-checker": constancy.colour_checker,
}
"""Each takes a photo and, if it has such a parameter, `skin`, `white` or `chart`."""
