"""Every method for photos, by name, with its source. It imports none of them, and no NumPy.

To add one, write a function whose docstring says what it measures, name it here, and bind the name
in the `registry` module of its kind. `docs/catalogue.md` says what each kind takes and returns.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from dermalens.literature.bibliography import (
    CHAN,
    DERMALENS,
    MADOOEI,
    MESSADI,
    METE,
    OLIVEIRA,
    OQUAB,
)


@dataclass(frozen=True)
class Method:
    name: str
    citation: str
    picture: str = ""
    """For the legend: what the `picture` of the method's reading shows."""
    lines: str = ""
    """For the legend: what the `lines` of the method's reading show."""


@dataclass(frozen=True)
class Family:
    kind: str
    title: str
    default: str | None
    """The method that does this job in the default analysis, for comparison."""
    methods: Sequence[Method]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(method.name for method in self.methods)


FOR_PHOTOS = ("preprocessors", "segmenters", "features", "models")
SHAPE, TEXTURE = OLIVEIRA.cite("Shape features"), OLIVEIRA.cite("Texture analysis")
LOCAL_PATTERNS = OLIVEIRA.cite("Skin lesion classification performance")
GREY_PLANE = "The resulting channel, from black for its lowest value to white for its highest"
CORRECTED = "The corrected photo"
CLUSTERED = "Each pixel of the lesion in the colour of its cluster"
NAMED = "Each pixel of the lesion in the colour of its name; the others are left as they are"

FAMILIES = (
    Family(
        "preprocessors",
        "Hair and noise",
        "dullrazor",
        (
            Method("dullrazor", MESSADI.cite("Section 2.2"), "The photo without hair"),
            Method("median", MESSADI.cite("Section 2.1"), "The filtered photo"),
        ),
    ),
    Family(
        "preprocessors",
        "Contrast",
        "reference-skin",
        (
            Method("karhunen-loeve", MESSADI.cite("Section 2.3"), GREY_PLANE),
            Method("log-karhunen-loeve", MADOOEI.cite("Section 10"), GREY_PLANE),
            Method("blue-channel", MADOOEI.cite("Section 10"), GREY_PLANE),
            Method("geometric-mean", MADOOEI.cite("Section 10"), GREY_PLANE),
            Method("hsl-lightness", METE.cite("Methodology"), GREY_PLANE),
            Method("equalised-luminance", MADOOEI.cite("Section 10"), GREY_PLANE),
            Method("optimised-grey", MADOOEI.cite("Section 10"), GREY_PLANE),
            Method("histogram-pursuit", MADOOEI.cite("Section 10"), GREY_PLANE),
        ),
    ),
    Family(
        "preprocessors",
        "Shading and light",
        "reference-skin",
        (
            Method("reference-skin", DERMALENS, CORRECTED),
            Method("adaptive-equalisation", MADOOEI.cite("Section 11"), GREY_PLANE),
            Method("fitted-background", MADOOEI.cite("Section 11"), CORRECTED),
            Method("row-background", MADOOEI.cite("Section 11"), CORRECTED),
            Method("flat-field", MADOOEI.cite("Section 11"), CORRECTED),
            Method("intrinsic-image", MADOOEI.cite("Section 11"), CORRECTED),
            Method("shades-of-grey", MADOOEI.cite("Section 10"), CORRECTED),
            Method("colour-checker", MADOOEI.cite("Section 9"), CORRECTED),
        ),
    ),
    Family(
        "segmenters",
        "Outline",
        "network",
        (
            Method("network", DERMALENS),
            Method("gradient", MESSADI.cite("Section 3")),
            Method("bd-dbscan", METE.cite("Methodology")),
            Method("otsu", METE.cite("Introduction")),
            Method("adaptive-threshold", METE.cite("Introduction")),
            Method("pct-threshold", METE.cite("Introduction")),
            Method("kmeans", METE.cite("Introduction")),
            Method("fuzzy-cmeans", METE.cite("Introduction")),
            Method("region-growing", OLIVEIRA.cite("Table 6")),
            Method("chan-vese", CHAN.cite()),
            Method("median-cut", METE.cite("Introduction")),
            Method("split-merge", METE.cite("Introduction")),
            Method("fusion", DERMALENS),
        ),
    ),
    Family(
        "features",
        "Shape and border",
        "stolz-border",
        (
            Method("stolz-border", OLIVEIRA.cite("Table 1")),
            Method("size", MESSADI.cite("Section 4.2.1"), lines="Longest diameter"),
            Method("form", MESSADI.cite("Sections 4.1.2 and 4.2.1"), lines="Convex hull"),
            Method("box-counting", MESSADI.cite("Section 4.2.2")),
            Method("fourier-border", SHAPE, lines="Border rebuilt from ten harmonics"),
            Method("wavelet-border", SHAPE),
            Method("border-gradient", SHAPE, "Gradient, in grey levels a pixel"),
            Method("periphery", SHAPE),
        ),
    ),
    Family(
        "features",
        "Asymmetry",
        "stolz-asymmetry",
        (
            Method("stolz-asymmetry", OLIVEIRA.cite("Table 1"), lines="The two best axes"),
            Method(
                "messadi-symmetry",
                MESSADI.cite("Section 4.1"),
                lines="Principal axes and their diagonals",
            ),
            Method("pellacani", MADOOEI.cite("Section 5.2"), lines="Principal axes"),
            Method("seidenari-blocks", MADOOEI.cite("Section 5.2"), lines="Principal axes"),
            Method("ruela-blocks", MADOOEI.cite("Section 5.2"), lines="Principal axes"),
            Method("celebi-folds", MADOOEI.cite("Section 5.2"), lines="Principal axes"),
            Method(
                "zortea",
                MADOOEI.cite("Section 5.2"),
                lines="The two best axes, and the centres of the darker parts",
            ),
            Method("schmid-saugeon", MADOOEI.cite("Section 5.4"), lines="Best axis for colour"),
            Method("clawson", MADOOEI.cite("Section 5.5"), lines="Pigment along each spoke"),
            Method("liu", MADOOEI.cite("Section 5.6"), "Melanin index, 100 log(1/R)"),
            Method("generalised-moments", MADOOEI.cite("Section 5.2")),
        ),
    ),
    Family(
        "features",
        "Colour",
        "stolz-colours",
        (
            Method("colour-moments", MADOOEI.cite("Section 3")),
            Method("channel-histograms", MADOOEI.cite("Section 4")),
            Method(
                "joint-histogram",
                MADOOEI.cite("Section 4"),
                "The lesion in 16 levels of each channel",
            ),
            Method(
                "relative-colour",
                OLIVEIRA.cite("Colour variation"),
                "Distance from the skin's colour, in RGB levels",
            ),
            Method("block-variegation", MADOOEI.cite("Section 6"), "The mean colour of each block"),
            Method("centroidal-distances", MADOOEI.cite("Section 6")),
            Method("kmeans-colours", MADOOEI.cite("Section 6"), CLUSTERED),
            Method("palette-colours", MESSADI.cite("Section 4.3"), CLUSTERED),
            Method("colour-islands", MADOOEI.cite("Section 6"), CLUSTERED),
        ),
    ),
    Family(
        "features",
        "Colour naming",
        "stolz-colours",
        (
            Method("stolz-colours", OLIVEIRA.cite("Table 1"), NAMED),
            Method("sboner", MADOOEI.cite("Section 7.1"), NAMED),
            Method("seidenari-palette", MADOOEI.cite("Section 7.1"), NAMED),
            Method("barata-mixtures", MADOOEI.cite("Section 7.2"), NAMED),
            Method(
                "chen-histograms",
                MADOOEI.cite("Section 7.2"),
                "Chance that the colour is a melanoma's",
            ),
        ),
    ),
    Family(
        "features",
        "Colour detection",
        "stolz-colours",
        (
            Method("ogorzalek", MADOOEI.cite("Section 8.1"), NAMED),
            Method("dark-areas", MADOOEI.cite("Section 8.1")),
            Method("grey-areas", MADOOEI.cite("Section 8.1"), "Grey areas"),
            Method("fuzzy-blues", MADOOEI.cite("Section 8.3"), "Membership in the fuzzy set blue"),
            Method("celebi-veil", MADOOEI.cite("Section 8.2"), "Blue-white veil"),
            Method("veil-shape", MADOOEI.cite("Section 8.2"), "Blue-white veil"),
            Method("patch-veil", MADOOEI.cite("Section 8.3"), "Blue-white veil"),
            Method("region-veil", MADOOEI.cite("Section 8.2"), "Blue-white veil"),
            Method("region-regression", MADOOEI.cite("Section 8.2"), "Regression"),
            Method("region-pigmentation", MADOOEI.cite("Section 8.2"), "Dark blotches"),
        ),
    ),
    Family(
        "features",
        "Texture",
        "stolz-structures",
        (
            Method(
                "stolz-structures", OLIVEIRA.cite("Table 1"), "Network, dots, globules and streaks"
            ),
            Method("fft-structures", LOCAL_PATTERNS),
            Method("diffusion-dots", LOCAL_PATTERNS, "Dots"),
            Method("glcm", TEXTURE, "The lesion in 32 grey levels"),
            Method("glcm-regions", TEXTURE),
            Method("run-lengths", TEXTURE, "The lesion in 16 grey levels"),
            Method("lbp", TEXTURE, "Lighter neighbours at 3 pixels; 9 is an irregular pattern"),
            Method("gradient-histograms", TEXTURE, "Gradient, in grey levels a pixel"),
            Method("gabor", TEXTURE, "Response at a wavelength of 8 pixels, in grey levels"),
            Method("wavelet-energies", TEXTURE),
            Method(
                "fourier-energies",
                TEXTURE,
                "Logarithm of the spectrum; low frequencies are central",
            ),
            Method(
                "gaussian-derivatives", TEXTURE, "Dark lines at a sigma of 4 pixels, in grey levels"
            ),
            Method("surface-dimension", TEXTURE, "Range of grey within 5 pixels"),
            Method(
                "bag-of-features",
                OLIVEIRA.cite("Feature extraction"),
                "Number of each patch's word, darkest first",
            ),
        ),
    ),
    Family(
        "features",
        "Embedding",
        None,
        (Method("embedding", OQUAB.cite()),),
    ),
    Family(
        "models",
        "Models of features",
        None,
        (
            Method("interpretable", DERMALENS),
            Method("messadi-perceptron", MESSADI.cite("Section 5")),
            Method("celebi-veil-tree", MADOOEI.cite("Section 8.2")),
        ),
    ),
)


FAMILY_OF = {name: family for family in FAMILIES for name in family.names}
METHODS = {method.name: method for family in FAMILIES for method in family.methods}


def names(*kinds: str) -> tuple[str, ...]:
    return tuple(name for name, family in FAMILY_OF.items() if family.kind in kinds)


EMBEDDING = "embedding"
HAND_MADE_FEATURES = tuple(name for name in names("features") if name != EMBEDDING)
"""What is measured by default. The embedding needs the classifier, and is asked for by name."""
