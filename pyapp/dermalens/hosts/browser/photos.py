"""A photo as the page passes it: a file, or a record's copy of one."""

from typing import TypedDict

from dermalens.export.copies import restore_source
from dermalens.hosts.browser.bridge import Blob
from dermalens.hosts.browser.sources import read_bytes, read_source
from dermalens.intake.photo import Source
from dermalens.schema.record import Original


class StoredCopy(TypedDict):
    jpeg: Blob
    original: Original | None


type PhotoSource = Blob | StoredCopy


async def read_photo(photo: PhotoSource) -> Source:
    if isinstance(photo, dict):
        return restore_source(await read_bytes(photo["jpeg"]), photo["original"])
    return await read_source(photo)
