import os
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from dermalens.hosts.native.discovery import find_inputs

DIRECTORY_NAMES = st.sampled_from(["a", ".b", "c d", "é", "__MACOSX"])
FILE_NAMES = st.sampled_from(["x.jpg", ".x.jpg", "._x.jpg", "Thumbs.db", "x.jpg.json", "-y", "=1"])


@given(st.sets(st.tuples(DIRECTORY_NAMES, DIRECTORY_NAMES, FILE_NAMES), min_size=1, max_size=8))
def test_every_file_is_named_once_or_reported(tmp_path_factory, relative_paths):
    root = tmp_path_factory.mktemp("tree")
    files = [root.joinpath(*parts) for parts in relative_paths]
    for file in files:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    inputs = find_inputs(sorted(root.iterdir()))
    for file in files:
        assert (file in inputs.names) != any(map(file.is_relative_to, inputs.skipped))
    names = list(inputs.names.values())
    assert len(set(names)) == len(names)
    assert not any(name.is_absolute() or ".." in name.parts for name in names)


def test_links_are_followed_without_looping(tmp_path):
    for name in ("in", "elsewhere"):
        (tmp_path / name).mkdir()
    (tmp_path / "elsewhere" / ".a.jpg").touch()
    (tmp_path / "in" / "link").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere" / "loop").symlink_to(tmp_path / "in")
    (tmp_path / "in" / "broken.jpg").symlink_to("nowhere")
    os.mkfifo(tmp_path / "in" / "pipe")
    inputs = find_inputs([tmp_path / "in"])
    assert list(inputs.names.values()) == [Path("broken.jpg"), Path("link/.a.jpg")]
    assert sorted(path.name for path in inputs.skipped) == ["loop", "pipe"]
