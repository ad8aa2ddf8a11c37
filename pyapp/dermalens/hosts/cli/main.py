"""The `dermalens` command: its subcommands and exit status."""

import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor

from cyclopts import App, CycloptsError, Parameter

from dermalens.hosts.cli.commands import (
    analyse,
    apply,
    compare,
    evaluate,
    features,
    methods,
    report,
    serve,
    train,
)
from dermalens.hosts.deferred_imports import defer_unused_imports
from dermalens.version import __version__

FAILURE, USAGE_ERROR, INTERRUPTED = 1, 2, 130
COMMANDS: dict[str, Callable[..., int]] = {
    "analyse": analyse.analyse_photos,
    "compare": compare.compare_photos,
    "report": report.write_report,
    "serve": serve.serve_page,
    "methods": methods.list_methods,
    "apply": apply.apply_method,
    "features": features.tabulate_features,
    "train": train.train_model,
    "evaluate": evaluate.evaluate_accuracy,
}


def create_app() -> App:
    app = App(
        name="dermalens",
        help="Outlines, measures, scores and classifies photos of skin lesions.",
        help_epilogue="Not a certified medical device. A low score does not rule out cancer.",
        help_format="plaintext",
        version=__version__,
        default_parameter=Parameter(negative=(), json_list=False, json_dict=False),
    )
    for index, (name, command) in enumerate(COMMANDS.items()):
        app.command(command, name=name, sort_key=index)
    return app


def _run_command(argv: Sequence[str]) -> int:
    if not argv:
        raise ValueError(f"a command is required: {', '.join(COMMANDS)}. See dermalens --help")
    command, arguments, _ = create_app().parse_args(argv, print_error=False, exit_on_error=False)
    return int(command(*arguments.args, **arguments.kwargs) or 0)


def main(argv: Sequence[str] | None = None) -> int:
    """Returns 0 if every file got an answer, or 1 if one failed. A usage error exits with 2."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the cores go to --jobs
    defer_unused_imports()
    try:
        return _run_command(sys.argv[1:] if argv is None else argv)
    except CycloptsError as error:
        error.verbose = False
        print(f"dermalens: error: {error}", file=sys.stderr)
        raise SystemExit(USAGE_ERROR) from error
    except (ValueError, FileNotFoundError, NotADirectoryError, FileExistsError) as error:
        print(f"dermalens: error: {error}", file=sys.stderr)
        raise SystemExit(USAGE_ERROR) from error
    except (OSError, BrokenExecutor) as error:
        print(f"dermalens: {error}", file=sys.stderr)
        return FAILURE
    except KeyboardInterrupt:
        print("Interrupted. Run the same command again to resume.", file=sys.stderr)
        return INTERRUPTED
