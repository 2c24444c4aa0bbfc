"""The command line: parse the arguments and call the module that does the work."""

import argparse
import os
import sys
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from utils import paths
from utils.course import CommandError

# Each form is a module of this package, with a function `export(folder)`.
_EXPORTS = {
    "colab": "the notebooks, and the wheel that they install in Colab",
    "handout": "the notebooks without solutions or quiz answers, and an answer key",
    "site": "static pages whose sliders still move",
}


def main(arguments: list[str] | None = None) -> int:
    ours = sys.argv[1:] if arguments is None else arguments
    for_jupyter: list[str] = []
    if ours[:1] in (["start"], ["present"]) and "--" in ours:
        divider = ours.index("--")
        ours, for_jupyter = ours[:divider], ours[divider + 1 :]
    options = _parser().parse_args(ours, argparse.Namespace(for_jupyter=for_jupyter))
    try:
        return options.run(options)
    except CommandError as error:
        print(f"mlsteps: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="mlsteps", description="Machine Learning, Step by Step")
    parser.add_argument("--version", action="version", version=f"mlsteps {version('mlsteps')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    with_lesson = argparse.ArgumentParser(add_help=False)
    with_lesson.add_argument("number", metavar="NN", help="the lesson's number")

    with_server = argparse.ArgumentParser(add_help=False)
    with_server.add_argument(
        "--no-browser", action="store_true", help="only print the address to open"
    )
    with_server.add_argument("--port", type=_port, help="the port for JupyterLab to try first")

    with_folder = argparse.ArgumentParser(add_help=False)
    with_folder.add_argument(
        "folder",
        metavar="FOLDER",
        nargs="?",
        type=_folder,
        default=os.environ.get("MLSTEPS_FOLDER") or "my-lessons",
        help="where your copies of the lessons are kept (default: %(default)s)",
    )

    start = commands.add_parser(
        "start",
        parents=[with_folder, with_server],
        help="copy the lessons to a folder and open them in JupyterLab",
        epilog="Options after -- go to JupyterLab, as in: mlsteps start -- --browser=firefox",
    )
    start.add_argument("--no-launch", action="store_true", help="only copy the lessons")
    start.add_argument(
        "--update", action="store_true", help="take newer lessons; yours are kept, renamed"
    )
    start.set_defaults(run=_start)

    present = commands.add_parser(
        "present",
        parents=[with_lesson, with_folder, with_server],
        help="show a lesson as slides, with live explorers",
    )
    present.set_defaults(run=_present)

    export = commands.add_parser("export", help="write the course in another form")
    kinds = export.add_subparsers(title="forms", metavar="FORM", dest="kind", required=True)
    for kind, purpose in _EXPORTS.items():
        kinds.add_parser(kind, help=purpose).add_argument("folder", metavar="FOLDER", type=_folder)
    export.set_defaults(run=_export)

    stamp = commands.add_parser(
        "stamp", help="give a checkout's lessons their GitHub address and Open in Colab badges"
    )
    stamp.add_argument(
        "address", metavar="ADDRESS", help='https://github.com/OWNER/REPOSITORY, or "" for none'
    )
    stamp.add_argument("--branch", default="main", help="a branch or tag (default: %(default)s)")
    stamp.set_defaults(run=_stamp)

    doctor = commands.add_parser(
        "doctor", parents=[with_folder], help="say what is wrong with the install, and the fix"
    )
    doctor.set_defaults(run=_doctor)

    build = commands.add_parser("build", help="re-execute and clean a checkout's notebooks")
    build.add_argument("numbers", metavar="NN", nargs="*", help="lesson numbers (default: all)")
    build.set_defaults(run=_build)
    return parser


def _folder(text: str) -> Path:
    return Path(os.path.realpath(os.path.expanduser(text)))


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 65535")
    return int(text)


# Each command imports only what it needs, so that doctor runs in a broken environment.
def _start(options: argparse.Namespace) -> int:
    from utils.course.start import lay_out

    lessons = lay_out(paths.NOTEBOOKS, options.folder, update=options.update)
    if options.no_launch:
        return 0
    try:
        from utils.course.lab import launch
    except ImportError as error:
        raise CommandError(f"JupyterLab cannot start ({error}). Run `mlsteps doctor`.") from error
    launch(lessons[0], _for_jupyter(options))
    return 0


def _present(options: argparse.Namespace) -> int:
    from utils.course.present import present

    present(options.number, options.folder, _for_jupyter(options))
    return 0


def _for_jupyter(options: argparse.Namespace) -> list[str]:
    browser = ["--no-browser"] if options.no_browser else []
    port = [] if options.port is None else [f"--port={options.port}"]
    return [*options.for_jupyter, *browser, *port]


def _export(options: argparse.Namespace) -> int:
    import_module(f"utils.course.{options.kind}").export(options.folder)
    return 0


def _doctor(options: argparse.Namespace) -> int:
    from utils.course.doctor import report

    return report(options.folder)


def _stamp(options: argparse.Namespace) -> int:
    _need_a_checkout("stamp")
    from utils.course.stamp import stamp

    stamp(paths.NOTEBOOKS, options.address, options.branch)
    return 0


def _build(options: argparse.Namespace) -> int:
    _need_a_checkout("build")
    from utils.course.build import build

    return build(options.numbers)


def _need_a_checkout(name: str) -> None:
    if not paths.IN_CHECKOUT:
        raise CommandError(f"{name} needs a checkout: an installed course has no lesson sources.")
