from tests.support.rules import no_named_files  # noqa: F401
