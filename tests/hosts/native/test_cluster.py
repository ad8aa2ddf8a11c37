import json
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest
from distributed import LocalCluster

import dermalens
from dermalens.hosts.native.cluster import Cluster, check_address_private
from tests.hosts.cli.test_cli import analyse, summary

PHOTOS = 24


def local_cluster(workers):
    return LocalCluster(
        n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )


def test_a_worker_that_is_killed_midway_loses_no_photo(tmp_path, mole, capsys):
    folder, out = tmp_path / "in", tmp_path / "out"
    folder.mkdir()
    for turn in range(PHOTOS):
        mole.rotate(turn, fillcolor=mole.getpixel((0, 0))).save(folder / f"{turn}.jpg")
    (folder / "notes.jpg").write_text("no image")
    with local_cluster(2) as cluster, ThreadPoolExecutor() as pool:
        status = pool.submit(analyse, folder, "--scheduler", cluster.scheduler_address, out=out)
        while len(list(out.glob("*.json"))) < 3 and not status.done():
            time.sleep(0.01)
        os.kill(cluster.workers[0].pid, signal.SIGKILL)
        assert len(list(out.glob("*.json"))) < PHOTOS
        assert status.result() == 0
    assert capsys.readouterr().out == f"{PHOTOS} analysed, 1 refused, 0 failed\n"
    assert len(summary(out)) == PHOTOS + 1
    for name in ("0.jpg", "9.jpg"):
        here = json.dumps(dermalens.analyse(folder / name).to_dict())
        assert json.loads((out / f"{name}.json").read_bytes()) == json.loads(here)


def test_a_cluster_without_workers_is_named_not_waited_for(tmp_path, capsys):
    with local_cluster(0) as cluster, pytest.raises(SystemExit, match="2"):
        analyse(tmp_path, "--scheduler", cluster.scheduler_address, out=tmp_path / "out")
    assert "has no workers" in capsys.readouterr().err


@pytest.mark.parametrize(
    "address", ["tls://dask.example:8786", "127.0.0.1:8786", "tcp://localhost:1", "tcp://[::1]:1"]
)
def test_encrypted_or_loopback_address_is_accepted(address):
    assert check_address_private(address) is None


@pytest.mark.parametrize("address", ["dask.example:8786", "ws://localhost.example", "192.0.2.1:1"])
def test_unencrypted_remote_address_needs_an_option(address, monkeypatch, tmp_path, capsys):
    client_class = Mock(side_effect=OSError("mock connection"))
    monkeypatch.setattr("dermalens.hosts.native.cluster.Client", client_class)
    with pytest.raises(SystemExit, match="2"):
        analyse(tmp_path, "--scheduler", address, out=tmp_path)
    assert "--allow-unencrypted" in capsys.readouterr().err
    client_class.assert_not_called()
    assert analyse(tmp_path, "--scheduler", address, "--allow-unencrypted", out=tmp_path) == 1
    client_class.assert_called_once()


def test_local_scheduler_does_not_forward_photos_to_unencrypted_workers():
    client = Mock(nthreads=lambda: {"tcp://192.0.2.1:4000": 1})
    with pytest.raises(ValueError, match="unencrypted"):
        Cluster(client, Mock(), 1, allow_unencrypted=False).run(len, b"photo")
    client.submit.assert_not_called()
