"""The copy of the site that a reader can download."""

import re
import struct
import zlib
from collections.abc import Mapping

from mlesite.cache.store import remembered
from mlesite.values.problems import UsageError
from mlesite.values.site import ARCHIVE, BOOK

FOLDER = ARCHIVE.removesuffix(".zip")

_ONLINE_ONLY = ("404.html", "sitemap.xml", BOOK)
_OFFER = re.compile(rb'<span class="online"><a class="offline" .*?</span>')
_LINK_TO_ARCHIVE = re.compile(rb'<a [^>]*?href="(?:\.{1,2}/)*%b"[^>]*>(.*?)</a>' % re.escape(ARCHIVE).encode(), re.S)
# Version 2.0, a name in UTF-8, deflated, and dated 1980-01-01 at midnight.
_ENTRY_START = struct.pack("<5H", 20, 0x800, 8, 0, 0x21)
_MADE_ON_UNIX, _PLAIN_FILE = b"\x14\x03", 0o100644 << 16


def with_archive(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The same files always give the same bytes: the archive holds no date and nothing of the system.

    It is framed here, since zipfile cannot take what is already compressed, and would compress every file again.
    """
    entries, listing = bytearray(), bytearray()
    names = sorted(files.keys() - _ONLINE_ONLY)
    try:
        for name in names:
            path = f"{FOLDER}/{name}".encode()
            compress = _compressed_once if name.endswith((".html", ".js", ".css")) else _compressed
            packed, checksum, size = compress(files[name], name.endswith(".html"))
            header = _ENTRY_START + struct.pack("<3I2H", checksum, len(packed), size, len(path), 0)
            listing += (
                b"PK\1\2" + _MADE_ON_UNIX + header + struct.pack("<3H2I", 0, 0, 0, _PLAIN_FILE, len(entries)) + path
            )
            entries += b"PK\3\4" + header + path + packed
        end = b"PK\5\6" + struct.pack("<4H2IH", 0, 0, len(names), len(names), len(listing), len(entries), 0)
    except struct.error:
        raise UsageError(
            f"{ARCHIVE} holds 65,535 files and 4 GB at most; link to the largest on another host"
        ) from None
    return {**files, ARCHIVE: b"".join((entries, listing, end))}


def _compressed(content: bytes, is_page: bool) -> tuple[bytes, int, int]:
    """With its CRC and its size. The archive cannot hold itself, so a page loses its links to it."""
    if is_page:
        content = _LINK_TO_ARCHIVE.sub(rb"\1", _OFFER.sub(b"", content))
    return zlib.compress(content, level=1, wbits=-15), zlib.crc32(content), len(content)


_compressed_once = remembered(_compressed)  # an author's own files could fill the cache
