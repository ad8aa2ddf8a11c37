"""The publications that the catalogue's methods come from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Paper:
    authors: str
    title: str
    journal: str
    year: int

    def cite(self, section: str = "") -> str:
        reference = f"{self.authors}. “{self.title}”. {self.journal}, {self.year}."
        return f"{reference} {section}." if section else reference


MESSADI = Paper(
    "Messadi, Bessaid and Taleb-Ahmed",
    "Extraction of specific parameters for skin tumour classification",
    "Journal of Medical Engineering & Technology",
    2009,
)
METE = Paper(
    "Mete, Kockara and Aydin",
    "Fast density-based lesion detection in dermoscopy images",
    "Computerized Medical Imaging and Graphics",
    2011,
)
MADOOEI = Paper(
    "Madooei and Drew",
    "Incorporating colour information for computer-aided diagnosis of melanoma from dermoscopy "
    "images: a retrospective survey and critical analysis",
    "International Journal of Biomedical Imaging",
    2016,
)
OLIVEIRA = Paper(
    "Oliveira, Papa, Pereira and Tavares",
    "Computational methods for pigmented skin lesion classification in images: review and future "
    "trends",
    "Neural Computing and Applications",
    2018,
)
CHAN = Paper(
    "Chan and Vese", "Active contours without edges", "IEEE Transactions on Image Processing", 2001
)
OQUAB = Paper(
    "Oquab and others",
    "DINOv2: learning robust visual features without supervision",
    "Transactions on Machine Learning Research",
    2024,
)
DERMALENS = "This method is Dermalens's own, and has no publication."
