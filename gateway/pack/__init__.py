"""Making the ZIP that is uploaded to the contest.

    start.sh    the main file; it finds Python and hands over to `launch`
    bot/        the user's folder (`folder`), and what was built from it (`compilers`, `c_source`)
    lib/        turnwire and the packages that it and the bot need (`libraries`)

`plan` decides how the bot is started, and refuses what the contest's machine cannot run.
`python_bots` tells it what kind of bot a Python file is.
`archive` writes it all down. In the contest, `parameters` sorts the arguments for `launch`.
"""

Files = dict[str, bytes]
"""Contents by path, with / between folders."""
