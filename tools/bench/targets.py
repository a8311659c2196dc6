"""What a figure should be, and when it fails the benchmark."""

from typing import NamedTuple


class Target(NamedTuple):
    """A `goal` that is not reached yet, or only by less than runs differ, has a laxer `limit` at which it fails."""

    goal: float
    limit: float | None = None
    form: str = "{:g}"
    at_most: bool = False

    def _misses(self, figure: float, bound: float) -> bool:
        return figure > bound if self.at_most else figure < bound

    def fails(self, figure: float) -> bool:
        return self._misses(figure, self.goal if self.limit is None else self.limit)

    def describe(self, figure: float) -> str:
        """A missed goal is in bold, whether or not it fails."""
        goal = self.form.format(self.goal)
        goal = f"**{goal}**" if self._misses(figure, self.goal) else goal
        limit = "" if self.limit is None else f" (limit {self.form.format(self.limit)})"
        return goal + limit + " FAILED" * self.fails(figure)
