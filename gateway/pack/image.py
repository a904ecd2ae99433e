"""What a ZIP needs of the contest's Docker image."""

from collections.abc import Sequence
from dataclasses import dataclass

GLIBC = "2.17"
"""The oldest that the wheels and the ZIP's own Python run on."""

RUNTIMES = {"dotnet": ".NET", "java": "Java", "node": "Node.js", "ruby": "Ruby", "swift": "Swift"}
"""The programs that the contest has images for, besides Python, and those images' names."""


@dataclass(frozen=True)
class Runtime:
    """A program of the image that starts the bot, and its oldest major version that will do."""

    program: str
    version: int | None = None

    def __str__(self) -> str:
        name = RUNTIMES.get(self.program, self.program)
        return f"{name} {self.version} or newer" if self.version else name


@dataclass(frozen=True)
class Image:
    python: str
    """The version of the Python that runs the gateway."""

    brings_python: bool
    runtime: Runtime | None
    programs: Sequence[str]
    """What the user says that the image has."""

    def __str__(self) -> str:
        runtimes = {program: Runtime(program) for program in self.programs}
        if self.runtime and (self.brings_python or self.runtime.program != "bash"):
            runtimes[self.runtime.program] = self.runtime
        names = [str(runtime) for runtime in runtimes.values()]
        if not self.brings_python:
            return " and ".join([f"Python {self.python}", *names])
        if names and runtimes.keys() <= RUNTIMES.keys():
            return f"{' and '.join(names)} (not Alpine)"
        return f"any{' with ' if names else ''}{' and '.join(names)} (not Alpine)"
