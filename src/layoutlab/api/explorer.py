"""The widget's public face. Importing this loads the notebook libraries."""

from layoutlab.api.plan import Plan
from layoutlab.view.widget import ExplorerWidget


class Explorer(ExplorerWidget):
    """A live drawing of a plan. It is an ipywidget, so it can go inside others."""

    @property
    def plan(self) -> Plan:
        """The plan now shown, with the user's edits."""
        return Plan(self._session.now.shown)
