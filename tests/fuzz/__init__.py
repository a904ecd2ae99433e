"""Fuzzing our parsers. `python -m tests.fuzz --help` says how; it needs `pip install atheris`."""
