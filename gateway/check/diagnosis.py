"""Says what a bot did wrong, and what to change, in words for a beginner."""

from turnwire.adapters.server_check import Finding, Verdict

from .bot_run import BotRun, Crashed, Fault, Left, Refused, Silent, Unasked
from .cases import Case
from .checked_bot import quote

TO_STDERR = (
    "Write debug output to stderr: print(..., file=sys.stderr) in Python, fprintf(stderr, ...) in "
    "C, std::cerr in C++, System.err in Java, console.error in JavaScript"
)
FLUSH = (
    "End each move with a newline and flush at once: print(move, flush=True) in Python, "
    "fflush(stdout) in C, std::endl in C++, flush() in Java, $stdout.flush in Ruby. Answer inside "
    "the loop that reads, not after it"
)


def describe(case: Case, fault: Fault, run: BotRun, format: str) -> Finding:
    seen, fix = _cause_and_fix(fault, run, format)
    verdict = Verdict.FAILED
    if isinstance(fault, Crashed):
        # A shell script ends with the status of its last test, and a bot may choose to complain.
        is_deliberate = case.allows_error_status or not run.bot.last_stderr
        if is_deliberate and 0 < fault.status < 128:
            verdict, seen = Verdict.WARNED, f"The bot exited with status {fault.status}"
    if case.fix:
        fix = f"{case.fix}. {fix}" if isinstance(fault, Unasked) else case.fix
    return Finding(case.name, verdict, seen.rstrip(".") + ".", fix + ".")


def _cause_and_fix(fault: Fault, run: BotRun, format: str) -> tuple[str, str]:
    request = f"request {len(run.times) + 1}"
    match fault:
        case Silent(seconds):
            return _silence(f"No move came within {seconds:g} s of {request}", run, format)
        case Left(how):
            return f"Instead of an answer to {request}, {how}", _keep_running(run, format)
        case Unasked(move):
            return (
                f"The bot wrote {move} without being asked",
                "Write exactly one move for each MOVE_REQUEST, and none after a state, a list or "
                "an ERROR. If you print the lines that you read, print them to stderr",
            )
        case Refused(move, reason):
            return (
                f"Move {len(run.times)}, {move}, was refused: {reason}",
                "Send back one of the moves of the latest LegalMoves as it stands, and forget the "
                "old list when a new one begins. WELCOME says which seat is yours",
            )
        case Crashed(how):
            return f"At the end, {how}", ""
    return "The bot did not exit after its input had ended", ""


def _silence(seen: str, run: BotRun, format: str) -> tuple[str, str]:
    bot = run.bot
    example = f"{quote(run.game.builtin_move().data)} (--format {format})"
    if bot.unfinished:
        return (
            f"{seen}. The bot wrote {quote(bot.unfinished)}, but did not finish it",
            f"End each move with a newline (\\n), then flush. A whole move is {example}",
        )
    if bot.stray:
        return (
            f"{seen}. The bot wrote {bot.stray}, which is not a move",
            f"Write the move on a line of its own, such as {example}, and flush. {TO_STDERR}",
        )
    return (
        seen,
        f"Read stdin line by line; after each MOVE_REQUEST write a move such as {example} to "
        "stdout, and flush. A line that you read still has its newline, so strip it before you "
        "compare. If the bot was still thinking, make it faster or give the check a longer "
        "--move-time",
    )


def _keep_running(run: BotRun, format: str) -> str:
    if run.bot.refusal:
        return f"Write one short line for each move. {TO_STDERR}"
    if run.bot.child.exit_status != 0:
        where = "The bot's stderr, above, says" if run.bot.last_stderr else "A debugger will say"
        return f"{where} where it stopped. It must speak {format} lines on its stdin and stdout"
    whole = ", and compare whole lines: END|GameState also starts with END|Game"
    ending = f"END|Game{whole}" if format == "pipe" else "the message END"
    return f"Keep reading and answering in a loop until {ending}"
