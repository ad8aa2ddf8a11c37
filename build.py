#!/usr/bin/env python3
"""Builds, serves and tests Dermalens. It needs Python 3.14 or later and Node 26."""

import argparse
import sys
from pathlib import Path

if sys.version_info < (3, 14):  # noqa: UP036 (the first thing that a newcomer runs)
    sys.exit(f"Dermalens needs Python 3.14 or later; this is {sys.version.split()[0]}.")

from tools import checks, environment, package, programs, site
from tools.shell import DIST, BuildError, become

COMMANDS = {
    "serve": "build the site, serve it on loopback and print the address",
    "build": "write dist/, a static site that works under any sub-path",
    "test": "run every check and test, in a browser too",
    "bench": "measure speed, size and memory, in browsers and natively",
    "package": "write the wheel and the npm tarball to packages/",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    parsers = {name: commands.add_parser(name, help=text) for name, text in COMMANDS.items()}
    parser.set_defaults(models=None)
    for name in ("serve", "build"):
        parsers[name].add_argument("--models", type=Path, help="a folder of retrained networks")
    parsers["serve"].add_argument("--port", type=int, help="default: 8000, or any that is free")
    arguments = parser.parse_args()

    environment.set_up(for_development=arguments.command in {"test", "bench"})
    site.build(arguments.models)
    match arguments.command:
        case "serve":
            port = [] if arguments.port is None else ["--port", str(arguments.port)]
            become("python", "-m", "dermalens", "serve", str(DIST), *port)
        case "test":
            checks.run_all(programs.environment())
        case "bench":
            checks.run_benchmarks(programs.environment())
        case "package":
            package.write_packages()


if __name__ == "__main__":
    try:
        main()
    except BuildError as error:
        sys.exit(f"build.py: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
