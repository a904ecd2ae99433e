"""The command line: one module a command, and the options and set-up that they share."""
