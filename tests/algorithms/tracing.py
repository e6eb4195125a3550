"""Record which Python functions run, to test that printed code is the code that runs."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType

TOOL_IDS = range(6)


@contextmanager
def record_calls() -> Iterator[set[CodeType]]:
    """Yield a set that collects the code object of each function started in the block.

    Calls in every thread are recorded. A generator counts once it is first advanced.

        with record_calls() as calls:
            KMeans(3).fit(X)
        assert nearest_center.__code__ in calls
    """
    monitoring = sys.monitoring
    calls: set[CodeType] = set()

    def record_start(code: CodeType, _instruction_offset: int) -> object:
        calls.add(code)
        return monitoring.DISABLE

    tool_id = next(
        index for index in reversed(TOOL_IDS) if monitoring.get_tool(index) is None
    )
    monitoring.use_tool_id(tool_id, "record_calls")
    try:
        monitoring.register_callback(tool_id, monitoring.events.PY_START, record_start)
        monitoring.restart_events()  # An earlier recording disabled the events that it saw.
        monitoring.set_events(tool_id, monitoring.events.PY_START)
        yield calls
    finally:
        monitoring.free_tool_id(tool_id)
