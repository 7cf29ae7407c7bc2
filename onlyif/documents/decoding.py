"""Bytes to text."""

import chardet

from onlyif.errors import InputError


def decode(data: bytes, source: str) -> str:
    found = chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data) or 1)
    if found["encoding"] is None:
        raise InputError(f"{source} is a binary file, not text. Save it as text in UTF-8.")
    try:
        return data.decode(found["encoding"])
    except UnicodeDecodeError as error:
        raise InputError(
            f"{source} is cut short or damaged at byte {error.start}. Save it again as UTF-8."
        ) from error
