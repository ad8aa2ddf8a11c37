"""The file name suffixes by which photos are found. A file's content decides how it is decoded."""

PHOTO_SUFFIXES = (
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".webp", ".bmp", ".tif", ".tiff"),
    *(".heic", ".heif", ".hif", ".avif", ".dcm", ".dicom"),
)


def has_photo_suffix(name: str) -> bool:
    return name.lower().endswith(PHOTO_SUFFIXES)


def remove_photo_suffix(name: str) -> str:
    return name.rpartition(".")[0] if has_photo_suffix(name) else name
