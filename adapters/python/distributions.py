"""Lists the distributions in some folders, or else those of this Python. It runs none of their code."""

from __future__ import annotations

import json
import os
import site
import sys
import urllib.parse
from importlib import metadata
from typing import Any


def entries(distribution: metadata.Distribution, folder: str) -> list[str]:
    """Its files and folders at the top of `folder`."""
    names = {file.parts[0] for file in distribution.files or []}
    modules = (distribution.read_text("top_level.txt") or "").split()
    return [
        name
        for name in sorted(os.listdir(folder))
        if (name in names or name.split(".")[0] in modules) and name not in ("__pycache__", "bin")
    ]


def describe(distribution: metadata.Distribution, folder: str, record: str) -> dict[str, Any]:
    fields: Any = distribution.metadata
    origin = json.loads(distribution.read_text("direct_url.json") or "{}")
    is_editable = origin.get("dir_info", {}).get("editable")
    own = [str(file) for file in distribution.files or [] if file.parts[0] != ".."]
    names = entries(distribution, folder)
    return {
        "name": fields["Name"] or record.split("-")[0],
        "version": distribution.version or "unknown",
        "about": f"{fields['Keywords']} {fields['Summary']}",
        "requires": distribution.requires or [],
        "folder": folder,
        "entries": sorted({record, *names}),
        "files": [it for it in own if it.endswith((".py", ".so"))]
        if record.endswith(".dist-info")
        else names,
        "is_published": not origin,
        "source": urllib.parse.unquote(urllib.parse.urlparse(origin["url"]).path)
        if is_editable
        else None,
    }


found = []
for path in sys.argv[1:] or site.getsitepackages():
    for entry in sorted(os.listdir(path)) if os.path.isdir(path) else []:
        if entry.endswith((".dist-info", ".egg-info")):
            found.append(describe(metadata.Distribution.at(os.path.join(path, entry)), path, entry))
print("\n" + json.dumps(found))
