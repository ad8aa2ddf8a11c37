"""A static file server for this machine alone."""

import gzip
import io
import re
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import BinaryIO

PACKAGE = Path(__file__).parents[2]
PACKAGED_SITE = PACKAGE / "site"
NETWORK_ASSET = re.compile(r"/assets/(outline|classifier)-\w+\.bin")
"""The packaged site leaves these out, because the package has the networks already."""
USUAL_PORT = 8000
HEADERS = {
    "Access-Control-Allow-Origin": "*",
    "Cross-Origin-Embedder-Policy": "require-corp",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "cross-origin",
    "X-Content-Type-Options": "nosniff",
}


class _Handler(SimpleHTTPRequestHandler):
    # Windows' registry may say otherwise, and a browser runs no module of another type.
    extensions_map = {  # noqa: RUF012
        ".js": "text/javascript",
        ".txt": "text/plain; charset=utf-8",
        ".webmanifest": "application/manifest+json",
    }

    def send_head(self) -> io.BytesIO | BinaryIO | None:
        network = NETWORK_ASSET.fullmatch(self.path)
        if not network or Path(self.directory) != PACKAGED_SITE:
            return super().send_head()
        content = gzip.compress((PACKAGE / "models" / f"{network[1]}.onnx").read_bytes(), 1)
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "application/octet-stream")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return io.BytesIO(content)

    def send_response(self, code: int, message: str | None = None) -> None:
        super().send_response(code, message)
        named_by_content = code == HTTPStatus.OK and self.path.startswith("/assets/")
        self.send_header("Cache-Control", "max-age=31536000" if named_by_content else "no-cache")
        for name, value in HEADERS.items():
            self.send_header(name, value)

    def log_message(self, *_: object) -> None:
        return


def serve(folder: Path | None, port: int | None) -> None:
    if not ((site := folder or PACKAGED_SITE) / "index.html").exists():
        raise ValueError(
            f"{folder or 'this installation'} has no built page. In a clone of Dermalens, run "
            "`python3 build.py build`, and then `dermalens serve dist`"
        )
    handler = partial(_Handler, directory=str(site))
    try:
        server = ThreadingHTTPServer(("127.0.0.1", USUAL_PORT if port is None else port), handler)
    except (OSError, OverflowError) as error:
        if port is not None:
            raise ValueError(f"port {port} cannot be used: {error}") from error
        server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    with server, suppress(KeyboardInterrupt):
        print(f"Dermalens is at http://127.0.0.1:{server.server_port}/", flush=True)
        server.serve_forever()
