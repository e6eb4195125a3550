"""The environment variables with which the site export configures its kernels."""

import os

DEFAULT_MAX_RUNS = 100


def is_standalone() -> bool:
    """Return whether outputs are for a page that will have no kernel."""
    return os.environ.get("TUTORLIB_STANDALONE", "") not in ("", "0")


def get_max_runs() -> int:
    """Return the number of runs after which a standalone player stops precomputing."""
    return int(os.environ.get("TUTORLIB_MAX_RUNS") or DEFAULT_MAX_RUNS)
