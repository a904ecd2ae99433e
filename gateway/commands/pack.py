"""The `turnwire pack` command."""

import argparse
import os
import re
from collections.abc import Sequence
from pathlib import Path

from turnwire.adapters.options import seconds

from ..errors import Failure, UsageError
from ..files import write_lines, write_output
from ..log import Log
from ..pack import archive, libraries, own_python, python_source
from ..pack.folder import is_earlier_pack
from ..pack.image import RUNTIMES, Image
from ..pack.parameters import MARK
from ..pack.plan import Plan, plan_for_class, plan_for_command
from . import running
from .arguments import Parser

_OLDEST_MINOR_VERSION = 11


def _python_version(text: str) -> str:
    found = re.fullmatch(r"3\.([1-9][0-9])(\.[0-9]+)?", text.strip())
    if not found or int(found[1]) < _OLDEST_MINOR_VERSION:
        raise argparse.ArgumentTypeError(
            f"'{text}' is not a Python version of 3.{_OLDEST_MINOR_VERSION} or newer, such as 3.12"
        )
    return f"3.{found[1]}"


def _parser() -> Parser:
    purpose = (
        f"{run.__doc__} A starter bot, a project file or a JAR is found by its name. "
        "For another, give its main file or its command after --."
    )
    parser = Parser("turnwire pack", purpose, "%(prog)s [DIR] [OPTIONS] [-- BOT...]")
    add = parser.add_argument
    add("folder", metavar="DIR", nargs="?", type=Path, default=Path(), help="the bot's folder (.)")
    add("-o", "--output", type=Path, metavar="FILE", help="the ZIP (the folder's name with .zip)")
    add(
        "--python",
        type=_python_version,
        default="3.12",
        metavar="VERSION",
        help="the Python of the contest's image, or the one to bring along (%(default)s)",
    )
    add(
        "--with-python",
        action="store_true",
        help="bring a Python along, as is done anyway for Java, JavaScript, Ruby and .NET",
    )
    add("--logic_class", "--logic-class", metavar="MODULE:CLASS", help="a bot of the Python API")
    add("--fallback-after", type=seconds, metavar="SECONDS", help="as for xml_proxy")
    add(
        "--image-has",
        action="append",
        default=[],
        metavar="PROGRAM",
        help="a program that the image has, such as perl",
    )
    return parser


@running.command
def run(arguments: Sequence[str], log: Log) -> int:
    """Make the ZIP to upload to the Software-Challenge: your bot, turnwire and a start script."""
    options = _parser().parse_with_bot(arguments)
    folder, python = options.folder, options.python
    if options.logic_class and options.bot:
        raise UsageError("choose either --logic_class or a command after --")
    if not os.path.isdir(folder):
        raise Failure(f"{folder} is not a folder (a bot's file or command goes after --)")
    output = options.output or Path(f"{folder.resolve().name or 'bot'}.zip")
    _check_output(output)
    if options.logic_class:
        plan = plan_for_class(folder, options.logic_class)
    else:
        plan = plan_for_command(folder, options.bot, options.image_has, log.say)
    image = _image_for(plan, options)
    if plan.left_out:
        log.say(f"left out: {', '.join(plan.left_out)}")
    requirements = libraries.requirements_of(plan.files.get("requirements.txt", b""))
    lib = libraries.fetch(requirements, python, log.say) | libraries.own_files()
    for warning in python_source.portability_warnings(plan.files, lib, python):
        log.say(f"warning: {warning}")
    fallback = ["--fallback-after", f"{options.fallback_after:g}"] if options.fallback_after else []
    bot = ["--", *plan.bot] if plan.bot else []
    command = [*plan.gateway, *fallback, *bot, MARK, *plan.parameters]
    interpreter = own_python.fetch(python, log.say) if image.brings_python else {}
    content = archive.make_zip(plan.files, lib, interpreter, image, command)
    write_output(os.path.abspath(output), [content])
    write_lines(_summary(output, len(content), plan, image))
    return 0


def _check_output(output: Path) -> None:
    if os.path.isdir(output) or not os.path.isdir(output.parent):
        raise Failure(f"cannot write {output}; give -o a file in a folder that exists")
    if os.path.exists(output) and os.path.getsize(output) and not is_earlier_pack(output):
        raise Failure(f"{output} exists and is not an earlier pack; move it, or use -o")


def _image_for(plan: Plan, options: argparse.Namespace) -> Image:
    program = plan.runtime.program if plan.runtime else None
    needs_another = program not in (None, "bash", *options.image_has)
    if needs_another and program not in RUNTIMES and not options.with_python:
        raise Failure(
            f"the bot needs {program}, which no image of the contest is known to have. If one has "
            f"it, add --with-python, or --image-has {program} if it has Python too. Otherwise put "
            f"{program} for Linux into the folder, and start the bot with it: -- ./{program} ..."
        )
    brings_python = options.with_python or needs_another
    return Image(options.python, brings_python, plan.runtime, options.image_has)


def _summary(output: Path, size: int, plan: Plan, image: Image) -> list[str]:
    yours = ", ".join(sorted(plan.files)) if len(plan.files) < 6 else f"{len(plan.files)} files"
    ours = f"Python {image.python}, turnwire" if image.brings_python else "turnwire"
    return [
        f"Wrote {output} ({size / 1e6:.1f} MB) with {ours} and {yours}.",
        "Upload the ZIP, and choose:",
        f"    Main file (Hauptdatei):  {archive.MAIN_FILE}",
        f"    Docker image:            {image}",
    ]
