"""Using the explorer in a browser."""

from playwright.sync_api import expect


def total(explorer, strategy):
    return explorer.locator(f"[data-strategy={strategy}] b")


def click_node(explorer, name):
    """From the whole model, where one click both selects a node and zooms in on it."""
    explorer.get_by_role("button", name="Fit the whole").click()
    explorer.locator(f".box[data-name={name}] rect").click(force=True)  # its own title may lie over it
    expect(explorer.locator(".panel-head code")).to_have_text(name)


def choose(explorer, layout):
    explorer.locator(".result .picker").get_by_role("button", name=layout).click()


def layout_of(explorer, tensor):
    return explorer.locator(f".pill.tensor[data-tensor={tensor}] .letters")


def show_view(explorer, view):
    """Waits for an explorer, and chooses "Code" or "Drawing" if it has both. None leaves it as it opens."""
    explorer.locator(".explorer header").wait_for()
    if view and (tab := explorer.get_by_role("tab", name=view, exact=True)).is_visible():
        tab.click()
    if view == "Drawing":
        explorer.locator(".box").first.wait_for()


def run_cell(page, source, view="Drawing"):
    """Runs a new last cell in the open notebook, and gives the explorer that it shows."""
    explorer = add_cell(page, source).locator(".layoutlab")
    show_view(explorer, view)
    explorer.evaluate("element => element.scrollIntoView({block: 'center'})")
    return explorer


def add_cell(page, source):
    """Runs a new last cell in the open notebook, and gives the cell."""
    page.evaluate(
        """async source => {
            const notebook = jupyterapp.shell.currentWidget.content;
            notebook.model.sharedModel.addCell({ cell_type: "code", source });
            notebook.activeCellIndex = notebook.widgets.length - 1;
            await notebook.scrollToItem(notebook.activeCellIndex);
            await jupyterapp.commands.execute("notebook:run-cell");
            notebook.activeCell.node.dataset.made = notebook.activeCellIndex;
        }""",
        source,
    )
    return page.locator(f"[data-made='{cell_count(page) - 1}']")


def cell_count(page):
    return page.evaluate("jupyterapp.shell.currentWidget.content.widgets.length")


def settled(explorer):
    expect(explorer.locator(".explorer")).not_to_have_attribute("aria-busy", "true")
