import textwrap

import pytest

from animatricks.library import loading


@pytest.fixture
def make_library(tmp_path, monkeypatch):
    """Writes a library from {path: text}. Stock is empty, unless a library named `stock` is written."""
    monkeypatch.setattr(loading, "stock_folder", lambda: tmp_path.resolve() / "stock")

    def make(files, name="own"):
        files = {"catalogue/all.yaml": files} if isinstance(files, str) else files
        for path, text in files.items():
            (tmp_path / name / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name / path).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return tmp_path / name

    return make
