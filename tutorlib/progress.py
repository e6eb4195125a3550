"""A progress bar that appears only for slow loops."""

from collections.abc import Iterable, Iterator
from time import monotonic

DISPLAY_DELAY = 3.0  # seconds


def track_progress[Item](
    items: Iterable[Item], label: str, total: int | None = None
) -> Iterator[Item]:
    """Yield `items`, with a progress bar once `DISPLAY_DELAY` seconds have elapsed."""
    remaining, deadline = iter(items), monotonic() + DISPLAY_DELAY
    for count, item in enumerate(remaining, 1):
        yield item
        if monotonic() > deadline:
            # Not tqdm's own `delay`: a hidden bar costs more than a small fit.
            from tqdm.auto import tqdm

            # `disable=None` hides the bar in redirected output, but not in a notebook.
            yield from tqdm(
                remaining, label, total, initial=count, leave=False, disable=None
            )
