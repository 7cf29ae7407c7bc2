"""Bytes to text, in the encodings that editors really save."""

import codecs
import re

from onlyif.core.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")


def decode(data: bytes, source: str) -> str:
    encoding = _encoding(data, source)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise InputError(
            f"{source} is not valid {encoding} at byte {error.start}: it is binary, cut short or in "
            "another encoding. Save it again as UTF-8."
        ) from error
    if "\0" in text or len(_CONTROL.findall(text[:10_000])) > len(text[:10_000]) / 50:
        raise InputError(f"{source} is a binary file. Pass text, Markdown, HTML, PDF or DOCX.")
    return text


def _encoding(data: bytes, source: str) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    sample = data[:2000]
    for encoding, zeros in (("utf-16-le", sample[1::2]), ("utf-16-be", sample[::2])):
        if zeros.count(0) > 0.8 * len(zeros) and sample.count(0) < 0.6 * len(sample):
            return encoding
    readable = data.decode("utf-8", errors="replace")
    if "\ufffd" not in readable or readable.count("\ufffd") == data.count("\ufffd".encode()):
        return "utf-8"
    if b"\0" in data:
        return "latin-1"  # decodes anything, so that it is reported as binary
    if declared := re.search(rb"<meta[^>]{0,200}charset=[\"']?([\w-]{1,30})", sample, re.IGNORECASE):
        name = declared[1].decode().lower()
        if re.fullmatch(r"(?:windows-125|iso-8859-1?)[0-9]|shift_jis|euc-[jk][pr]|gb2312|gbk|big5", name):
            return "cp1252" if name in ("iso-8859-1", "iso-8859-0", "iso-8859-12", "windows-1259") else name
    if len(re.findall(r"[^\x00-\x7f\ufffd]", readable)) >= readable.count("\ufffd"):
        return "utf-8"  # damaged, or mixed with another encoding: a guess would corrupt the rest
    if sum(byte > 127 for byte in sample) > 0.3 * len(sample):
        raise InputError(
            f"{source} is binary, or in an encoding that cannot be told. Save it again as UTF-8."
        )
    return "cp1252"
