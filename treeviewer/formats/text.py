"""The text of a file."""

from io import IncrementalNewlineDecoder

import numpy as np

from treeviewer.formats.limits import FormatError, check_count


def decoded(content: bytes) -> str:
    """With lines that end in a line feed."""
    from chardet import EncodingEra, detect

    check_count(max(int(np.count_nonzero(np.frombuffer(content, np.uint8) == end)) for end in b"\n\r"), "lines")
    encoding = detect(content, encoding_era=EncodingEra.MODERN_WEB, max_bytes=len(content) + 1)["encoding"]
    if encoding is None:
        raise FormatError("it is not text.")
    text = content.decode(encoding, "replace").lstrip("\ufeff")
    return IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
