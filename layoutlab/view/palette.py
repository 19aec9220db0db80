"""Every colour that layoutlab shows, in the explorer, the report, still pictures, Graphviz, charts and cards."""

from collections.abc import Iterable
from dataclasses import dataclass, fields


@dataclass(frozen=True)
class Palette:
    """The colours of one theme. A style sheet has each as a variable, such as `--copy-soft` or `--order-3`."""

    paper: str
    canvas: str
    frame: str
    raised: str
    rule: str
    edge: str
    shadow: str
    ink: str
    muted: str
    accent: str
    accent_soft: str
    copy: str
    copy_soft: str
    on_copy: str
    good: str
    warn: str
    warn_soft: str
    padding: str
    heat: str
    needs: str
    needs_soft: str
    backward: str
    backward_soft: str
    order_plain: str
    order_other: str
    order_none: str
    orders: tuple[str, ...]

    def variables(self) -> str:
        named = {
            each.name.replace("_", "-"): getattr(self, each.name) for each in fields(self) if each.name != "orders"
        }
        named |= {f"order-{slot}": colour for slot, colour in enumerate(self.orders)}
        return " ".join(f"--{name}: {colour};" for name, colour in named.items())

    def order_colours(self, keys: Iterable[str]) -> dict[str, str]:
        """A colour for each order, by its name in the legend. The empty name is for a tensor whose order is moot."""
        fixed = {"": self.order_none, PLAIN_ORDER: self.order_plain}
        slotted = [key for key in dict.fromkeys([*FIRST_ORDERS, *keys]) if key not in fixed]
        return dict.fromkeys(slotted, self.order_other) | dict(zip(slotted, self.orders, strict=False)) | fixed


FIRST_ORDERS = ("NCHW", "NHWC")  # these have the same colours in every picture
PLAIN_ORDER = "row-major"

LIGHT = Palette(
    paper="#fff",
    canvas="#f3f5f8",
    frame="#fff",
    raised="#f6f7f9",
    rule="#dde1e7",
    edge="#b7bfcb",
    shadow="#0003",
    ink="#1b2330",
    muted="#5f6b7c",
    accent="#2563c9",
    accent_soft="#e8f0fd",
    copy="#cf2145",
    copy_soft="#fdeef1",
    on_copy="#fff",
    good="#0d7a55",
    warn="#8a5a00",
    warn_soft="#fdf4dc",
    padding="#e0a030",
    heat="#f79232",
    needs="#8445c9",
    needs_soft="#f2eafb",
    backward="#0b7285",
    backward_soft="#e4f4f5",
    order_plain="#52668a",
    order_other="#3f4652",
    order_none="#8b95a4",
    orders=("#2468d0", "#b85f00", "#0d8060", "#8445c9", "#087e9a", "#7d7200", "#b0389a", "#7a5334"),
)
DARK = Palette(
    paper="#181c23",
    canvas="#11141a",
    frame="#191d25",
    raised="#222833",
    rule="#2d3441",
    edge="#4a5568",
    shadow="#0004",
    ink="#e4e8ef",
    muted="#98a3b4",
    accent="#76a9fa",
    accent_soft="#1c2c48",
    copy="#ff6b86",
    copy_soft="#38202a",
    on_copy="#22070d",
    good="#4fd1a1",
    warn="#f0c060",
    warn_soft="#372e17",
    padding="#d9a441",
    heat="#a8520a",
    needs="#bd93f5",
    needs_soft="#2e2444",
    backward="#5cc8d7",
    backward_soft="#14282e",
    order_plain="#97abcf",
    order_other="#c9d0db",
    order_none="#768194",
    orders=("#6ea8ff", "#f5a544", "#43cfa1", "#bd93f5", "#45c8e6", "#d3c84e", "#ee8bdb", "#cfa583"),
)


def on_any_paper(name: str) -> str:
    """A colour halfway between the two themes', for HTML inside a notebook's page, whose theme is unknown."""
    return f"color-mix(in srgb, {getattr(LIGHT, name)}, {getattr(DARK, name)})"
