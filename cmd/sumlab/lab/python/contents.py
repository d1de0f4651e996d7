"""The files that the lab shows: the reader's folder, with the manual behind it."""

import os
import re
from pathlib import Path
from typing import Any

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from pages import slug
from tornado.web import HTTPError

LIBRARY = Path(os.environ["SUMLAB_LIBRARY"])


def for_the_lab(page: str) -> str:
    """Leads a page's links to the reader's own notebooks, and gives its headings the anchors that GitHub would."""

    def anchor(found: re.Match[str]) -> str:
        fence, level, heading = found.groups()
        return found[0] if fence else f'{level} <span id="{slug(heading)}"></span>{heading}'

    page = re.sub(r"\]\(((?:\.\./)*)notebooks/(?=[^/)]+\))", r"](\1", page)
    return re.sub(r"^(```+)(?s:.*?)^\1|^(#+) (.*)", anchor, page, flags=re.MULTILINE)


class Contents(AsyncLargeFileManager):
    """Serves the manual read-only, and keeps a clone's book where the command expects it."""

    def in_manual(self, path: str) -> bool:
        """Notebooks link to ../docs/PAGE.md, and pages to the library's source.

        JupyterLab cannot leave its folder, so it asks for docs/PAGE.md.
        """
        path = path.strip("/")
        is_page = re.fullmatch(r"README\.md|([\w-]+/)+[\w-]+\.\w+", path) and (LIBRARY / path).is_file()
        return bool(is_page) and not Path(self.root_dir, path).exists()

    async def get(self, path: str, *args: object, **options: object) -> dict[str, Any]:
        if not self.in_manual(path):
            return dict(await super().get(path, *args, **options))
        page = await AsyncLargeFileManager(root_dir=str(LIBRARY)).get(path, *args, **options)
        if path.endswith(".md") and page["format"] == "text":
            page["content"] = for_the_lab(page["content"])
        return {**page, "writable": False}

    async def list_checkpoints(self, path: str) -> list[object]:
        # Listing them would make a folder to keep them in.
        return [] if self.in_manual(path) else list(await super().list_checkpoints(path))

    async def rename_file(self, old_path: str, new_path: str) -> None:
        self.refuse_if_embedded(old_path)
        await super().rename_file(old_path, new_path)

    async def delete_file(self, path: str) -> None:
        self.refuse_if_embedded(path)
        await super().delete_file(path)

    def refuse_if_embedded(self, path: str) -> None:
        """In a clone, the command does not compile without each of the files that embed.go names."""
        file = Path(self.root_dir, path.strip("/"))
        in_clone = Path(self.root_dir).resolve() == (LIBRARY / "notebooks").resolve()
        if in_clone and f"notebooks/{path.strip('/')}" in (LIBRARY / "embed.go").read_text("utf-8").split():
            raise HTTPError(403, f"sumlab needs {file.name} to start. Use Duplicate, and rename the copy.")
