"""The names of all that software or a clinician can say of a lesion, and how each reads."""

COLOURS = {
    "white": "White",
    "red": "Red",
    "light_brown": "Light brown",
    "dark_brown": "Dark brown",
    "blue_grey": "Blue-grey",
    "black": "Black",
}
STRUCTURES = {
    "network": "Pigment network",
    "structureless": "Structureless area",
    "streaks": "Streaks, branched or radial",
    "dots": "Dots",
    "globules": "Globules",
}
SEVEN_POINT_CRITERIA = {
    "atypical_network": "Atypical network",
    "blue_white_veil": "Blue-white veil",
    "atypical_vessels": "Atypical vessels",
    "irregular_streaks": "Irregular streaks",
    "irregular_dots_globules": "Irregular dots or globules",
    "irregular_blotches": "Irregular blotches",
    "regression": "Regression",
}
OTHER_STRUCTURES = {
    "negative_network": "Negative network",
    "hypopigmentation": "Hypopigmentation",
    "vessels": "Vessels",
}
NON_MELANOCYTIC_STRUCTURES = {
    "arborising_vessels": "Arborising vessels",
    "ovoid_nests": "Blue-grey ovoid nests",
    "leaf_like_areas": "Leaf-like areas",
    "ulceration": "Ulceration",
    "keratin": "Keratin",
    "white_circles": "White circles",
    "comedo_like_openings": "Comedo-like openings",
    "milia_like_cysts": "Milia-like cysts",
    "lacunae": "Lacunae",
    "central_white_patch": "Central white patch",
}
ACRAL_PATTERNS = {
    "parallel_ridge": "Parallel ridge pattern",
    "parallel_furrow": "Parallel furrow pattern",
    "lattice": "Lattice-like pattern",
    "fibrillar": "Fibrillar pattern",
}
NAIL_SIGNS = {
    "regular_nail_bands": "Regular nail bands",
    "irregular_nail_bands": "Irregular nail bands",
    "hutchinson_sign": "Hutchinson's sign",
}
ASYMMETRIES = {
    "asymmetric_colour": "Asymmetry of colour",
    "asymmetric_structure": "Asymmetry of structure",
}
BY_EYE = {
    "melanocytic": "The lesion is melanocytic",
    "symmetric_pattern": "Pattern symmetric about every axis",
    "brown_dots": "Multiple brown dots",
    "branched_streaks": "Branched streaks, more than two",
    "pseudopods": "Pseudopods",
    "radial_streaming": "Radial streaming",
    "scar_like_depigmentation": "Scar-like depigmentation",
    "peripheral_black_dots": "Peripheral black dots or globules",
    "blue_grey_dots": "Multiple blue-grey dots",
    "broadened_network": "Broadened network or thick lines",
    "eccentric_structureless": "Eccentric structureless area",
    "white_lines": "White lines",
    "polymorphous_vessels": "Polymorphous vessels",
    "polygons": "Polygons",
    "pigmented_circles": "Grey or pigmented circles",
}
"""Items of checklists for which there is no detector."""
GRADES = {
    "asymmetry": "Asymmetric axes",
    "border": "Eighths with an abrupt border",
    "disorder": "Architectural disorder",
}
HIGHEST_GRADE = {"asymmetry": 2, "border": 8, "disorder": 2}

FINDINGS = (
    COLOURS | STRUCTURES | SEVEN_POINT_CRITERIA | OTHER_STRUCTURES | NON_MELANOCYTIC_STRUCTURES
) | (ASYMMETRIES | BY_EYE | ACRAL_PATTERNS | NAIL_SIGNS | GRADES)
"""All that a dermatoscope shows."""

KIND_OF = {
    "atypical_network": "network",
    "broadened_network": "network",
    "branched_streaks": "streaks",
    "pseudopods": "streaks",
    "radial_streaming": "streaks",
    "irregular_streaks": "streaks",
    "brown_dots": "dots",
    "blue_grey_dots": "dots",
    "atypical_vessels": "vessels",
    "polymorphous_vessels": "vessels",
    "arborising_vessels": "vessels",
    "eccentric_structureless": "structureless",
    "blue_white_veil": "blue_grey",
}
"""The first cannot be present without the second."""

HISTORY = {
    "growing": "Growing",
    "changed": "Changed in shape or colour",
    "new": "New",
    "unlike_others": "Unlike the patient's other lesions",
    "bleeding": "Bleeding or oozing",
    "not_healing": "Not healing",
    "crust_or_ulcer": "Crusted or ulcerated",
    "itch": "Itch or other change in sensation",
    "inflamed": "Inflamed",
    "raised": "Raised",
    "firm": "Firm",
    "asymmetric_shape": "Asymmetric shape",
    "irregular_shape": "Irregular shape or border",
    "irregular_colour": "Irregular colour",
    "immunosuppressed": "Immunosuppression",
    "previous_melanoma": "Previous melanoma",
    "family_melanoma": "Melanoma in a parent, sibling or child",
}
"""What the patient tells, and what the naked eye and the finger find."""

EVOLVING_SIGNS = (
    *("growing", "changed", "new", "unlike_others"),
    *("bleeding", "not_healing", "crust_or_ulcer"),
)
"""Those of `HISTORY` for which a lesion is seen within two weeks, whatever a photo shows."""
RISK_FACTORS = ("immunosuppressed", "previous_melanoma", "family_melanoma")
"""Those of `HISTORY` that describe the patient, and so hold at later visits too."""

PATTERNS = {
    "reticular": "Reticular",
    "globular": "Globular",
    "cobblestone": "Cobblestone",
    "homogeneous": "Homogeneous",
    "starburst": "Starburst",
    "parallel": "Parallel",
    "multicomponent": "Multicomponent",
    "non_specific": "Non-specific",
}
FACE_SITES = {"eyelid": "Eyelid", "nose": "Nose", "lip": "Lip", "ear": "Ear"}
"""Parts of the region `face` on which a delay costs tissue that is hard to replace."""
SITES = {
    "trunk": "Trunk",
    "limb": "Arm or leg",
    "scalp_neck": "Scalp or neck",
    "face": "Face",
    **FACE_SITES,
    "palm_sole": "Palm or sole",
    "nail": "Nail",
    "mucosa": "Mucosa",
}
SIDES = {"left": "Left", "right": "Right", "midline": "Midline"}
DIAGNOSES = {
    "MEL": "Melanoma",
    "NV": "Naevus",
    "BCC": "Basal cell carcinoma",
    "SCC": "Squamous cell carcinoma",
    "AKIEC": "Actinic keratosis, Bowen's",
    "BKL": "Seborrhoeic keratosis, lentigo",
    "DF": "Dermatofibroma",
    "VASC": "Vascular lesion",
}
"""In the order of the classifier's outputs."""
CANCERS = ("MEL", "BCC", "SCC", "AKIEC")  # AKIEC holds Bowen's disease, a carcinoma in situ
BENIGN_IMPRESSIONS = {
    "naevus": "Naevus",
    "seborrhoeic_keratosis": "Seborrhoeic keratosis",
    "solar_lentigo": "Solar lentigo",
    "dermatofibroma": "Dermatofibroma",
    "angioma": "Angioma",
    "sebaceous_hyperplasia": "Sebaceous hyperplasia",
    "viral_wart": "Viral wart",
    "haemorrhage": "Haemorrhage in the skin or nail",
}
IMPRESSIONS = {
    "suspected_melanoma": "Suspected melanoma",
    "suspected_scc": "Suspected squamous cell carcinoma",
    "suspected_bcc": "Suspected basal cell carcinoma",
    "suspected_other_cancer": "Suspected skin cancer of another kind",
    "precursor": "Actinic keratosis or Bowen's disease",
    **BENIGN_IMPRESSIONS,
}
"""What a clinician takes the lesion for."""
OUTCOMES = {
    "urgent_referral": "Urgent referral",
    "routine_referral": "Routine referral",
    "biopsy": "Biopsy or excision",
    "treat": "Treatment",
    "review": "Review",
    "discharge": "Discharge",
    "retake": "Retake the photo",
}
"""What a clinician decided at a visit."""
OTHER_DIAGNOSES = {"MAL_OTH": "Another cancer", "BEN_OTH": "Another benign lesion"}
BANDS = {
    "low": "Lower concern, cancer not excluded",
    "not_validated": "Not validated for this lesion",
    "intermediate": "Intermediate concern",
    "high": "High concern",
}
SEGMENTERS = (
    *("network", "gradient", "bd-dbscan", "otsu", "adaptive-threshold", "pct-threshold", "kmeans"),
    *("fuzzy-cmeans", "region-growing", "chan-vese", "median-cut", "split-merge", "fusion"),
)

LABELS = (FINDINGS | HISTORY | PATTERNS | SITES | SIDES | DIAGNOSES | OTHER_DIAGNOSES) | (
    IMPRESSIONS | OUTCOMES | BANDS
)
