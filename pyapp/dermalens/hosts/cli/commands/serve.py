"""`dermalens serve`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter


def serve_page(
    directory: Annotated[
        Path | None, Parameter(name="DIR", help="A dist/; by default, the packaged one")
    ] = None,
    /,
    *,
    port: Annotated[int | None, Parameter(help="By default 8000, or any that is free")] = None,
) -> int:
    """Serve the page to this machine."""
    from dermalens.hosts.native import server

    server.serve(directory, port)
    return 0
