"""The CSS colour in which each finding is drawn: hues that skin does not have."""

STRUCTURE_SWATCHES = {  # in the order of painting
    "structureless": "#7c8cff66",
    "network": "#00d0a080",
    "streaks": "#ffe600",
    "globules": "#00e1ff",
    "dots": "#ff4fd8",
}
REGION_SWATCHES = {
    **STRUCTURE_SWATCHES,
    "atypical_network": "#00ff6a80",
    "negative_network": "#b4ff3c80",
    "blue_white_veil": "#2f9bff90",
    "irregular_blotches": "#b45cff80",
    "hypopigmentation": "#00ffff60",
    "regression": "#ffe60080",
    "ulceration": "#00e1ff80",
    "keratin": "#7c3cff80",
    "lacunae": "#00d0a080",
    "irregular_streaks": "#ffe600",
    "irregular_dots_globules": "#ff4fd8",
    "vessels": "#00ffa6",
    "atypical_vessels": "#0090ff",
    "arborising_vessels": "#c8ff00",
    "milia_like_cysts": "#3c50ff",
}
