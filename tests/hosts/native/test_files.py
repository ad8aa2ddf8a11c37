import stat

import pytest

from dermalens.hosts.native.files import write_atomically, write_bytes


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o664])
def test_write_follows_a_link_and_keeps_the_mode_throughout(tmp_path, mode):
    target, link = tmp_path / "case", tmp_path / "link"
    target.write_bytes(b"old")
    target.chmod(mode)
    link.symlink_to(target)
    with write_atomically(link) as temporary_path:
        assert stat.S_IMODE(temporary_path.stat().st_mode) == mode
        temporary_path.write_bytes(b"new")
    assert link.is_symlink()
    assert (target.read_bytes(), stat.S_IMODE(target.stat().st_mode)) == (b"new", mode)


def test_failed_write_leaves_only_the_old_file(tmp_path):
    def write_and_fail():
        with write_atomically(path) as temporary_path:
            temporary_path.write_bytes(b"half")
            raise KeyboardInterrupt

    write_bytes(path := tmp_path / "case", b"old")
    with pytest.raises(KeyboardInterrupt):
        write_and_fail()
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]
