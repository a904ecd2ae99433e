"""Starter bots (`starters`), and the ZIP that `turnwire pack` makes for the contest.

    start.sh    the main file (`archive`); it finds Python and runs `commands.packed`
    bot/        the user's folder (`folder`), and what was built (`compilers`, `java`, `projects`)
    lib/        turnwire and the packages that it and the bot need (`libraries`)
    python/     for an image without one, a Python (`own_python`, trimmed with `elf`)

`plan` decides how the bot is started, using what `python_source` finds in its Python files, and
`image` names the Docker image that this needs.
In the contest, `parameters` separates the gateway's flags from the bot's. In a class
tournament, `missing_python` supplies the Python that a ZIP expects of its image.
"""

Files = dict[str, bytes]
"""File contents by path, with / between folders."""
