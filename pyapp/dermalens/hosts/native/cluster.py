"""Runs analyses on a Dask cluster. Its workers get bytes, so they need no shared disk."""

import ipaddress
from collections.abc import Callable, Generator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import urlsplit

from distributed import Client

CONNECT_TIMEOUT_SECONDS = 10
SENT_PER_THREAD = 2  # so that a worker has its next photo queued
PRIVATE_SCHEMES = frozenset({"tls", "wss", "inproc"})


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def check_address_private(address: str) -> None:
    """Raises ValueError unless traffic to it is encrypted or stays on this machine."""
    parts = urlsplit(address if "://" in address else f"tcp://{address}")
    if parts.scheme not in PRIVATE_SCHEMES and not _is_loopback(parts.hostname or ""):
        raise ValueError(
            f"photos would travel to {address} unencrypted. Use a tls:// address or, on a network "
            "that you trust, add --allow-unencrypted"
        )


@dataclass(frozen=True)
class Cluster:
    client: Client
    senders: Executor
    """Local threads. Each reads a file, waits for the cluster, and writes the result."""
    jobs: int
    allow_unencrypted: bool

    def check_workers(self) -> None:
        """A scheduler on this machine may forward photos to workers on others."""
        for address in () if self.allow_unencrypted else self.client.nthreads():
            check_address_private(address)

    def run[Value](self, task: Callable[[bytes], Value], data: bytes) -> Value:
        """If its worker dies, Dask gives the task to another."""
        self.check_workers()
        value: Value = self.client.submit(task, data, pure=False).result()
        return value


@contextmanager
def connect_to_cluster(
    address: str, jobs: int | None, *, allow_unencrypted: bool
) -> Generator[Cluster]:
    if not allow_unencrypted:
        check_address_private(address)
    client = Client(address, timeout=CONNECT_TIMEOUT_SECONDS, set_as_default=False)
    thread_count = sum(client.nthreads().values())
    if not (jobs := jobs or SENT_PER_THREAD * thread_count):
        client.close()
        raise ValueError(f"the scheduler at {address} has no workers; give --jobs to wait for some")
    with ThreadPoolExecutor(jobs) as senders, client:  # closing the client frees waiting threads
        cluster = Cluster(client, senders, jobs, allow_unencrypted)
        cluster.check_workers()
        yield cluster
