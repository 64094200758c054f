"""The copy of the site that a reader can download."""

import io
import zipfile
from collections.abc import Mapping

from mlesite.values.site import ARCHIVE

_ONLINE_ONLY = ("404.html", "sitemap.xml")


def with_archive(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The same files always give the same bytes: the archive holds no date and nothing of the system."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in sorted(files.keys() - _ONLINE_ONLY):
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100644 << 16  # a plain Unix file
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED, compresslevel=1)
    return {**files, ARCHIVE: packed.getvalue()}
