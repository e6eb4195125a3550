"""A panel holds marks, and a frame holds panels and a caption."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from ..i18n import _
from .marks import Mark, Matrix
from .watching import Group

# None: round numbers. "whole": integers. A mapping: position -> label; {} for no ticks.
type Ticks = Mapping[Any, str] | Literal["whole"] | None
type Limits = tuple[float | None, float | None]


@dataclass(eq=False)
class Panel:
    """Marks on one pair of axes.

    Parameters
    ----------
    marks : drawn in order. None entries are skipped.
    title, xlabel, ylabel : plain text.
    xlim, ylim : axis limits. A bound of None covers every frame of the run that has
        the same axis labels at this panel index.
    xticks, yticks : None, "whole", or a mapping from positions to labels.
    equal : whether both axes have the same scale.
    width : the panel's relative width in a row.
    draw : called with the new points while the user draws with the pointer.
    hint : a sentence added to the caption while drawing is available.
    """

    marks: Sequence[Any]
    _keyword_only: KW_ONLY
    title: str = ""
    xlabel: str = ""
    ylabel: str = ""
    xlim: Limits = (None, None)
    ylim: Limits = (None, None)
    xticks: Ticks = None
    yticks: Ticks = None
    equal: bool = False
    width: float = 1.0
    draw: Callable[[Any], Any] | None = None
    hint: str = ""

    def __post_init__(self) -> None:
        self.marks = [mark for mark in self.marks if isinstance(mark, Mark)]

    @property
    def has_matrix(self) -> bool:
        """Whether the panel holds a `Matrix`, which has no grid and a fixed extent."""
        return any(isinstance(mark, Matrix) for mark in self.marks)


@dataclass(eq=False)
class Frame:
    """One picture of a run.

    Parameters
    ----------
    panels : the panels, in reading order.
    caption : the sentence that explains the picture.
    group : the algorithm's steps that it shows; selects the highlighted source lines.
    columns : the number of panels per row; by default, all of them.
    """

    panels: Sequence[Panel]
    caption: str = ""
    group: Group | None = None
    columns: int | None = None

    @property
    def note(self) -> str:
        """The range of steps in `group` as a sentence, or "" for a single step."""
        if not self.group or len(self.group.steps) == 1:
            return ""
        return _("Steps {first:,} to {last:,} are shown together.").format(
            first=self.group.start + 1, last=self.group.start + len(self.group.steps)
        )
