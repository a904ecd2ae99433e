"""The layer with all input and output: sockets, child processes, clocks, pages and commands.

Each subpackage has one job, and imports only those below it; `docs/architecture.md` lists them.
Games and formats are reached only through `plugins`.
"""
