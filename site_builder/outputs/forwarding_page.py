"""A tiny page that sends its visitors to another address of the site, since a static host cannot redirect."""

from proofboard.site_builder.model.context import Asset
from proofboard.site_builder.outputs.markdown_copy import as_target
from proofboard.site_builder.rendering import paths
from proofboard.site_builder.rendering.renderer import Renderer


def forward(renderer: Renderer, old: str, new: str, message: str) -> Asset:
    """A page at `old` that leads to `new`. If `new` has no fragment, the visitor's is kept."""
    html = renderer.html("forwarding.html", old, target=_link(old, new), message=message)
    return Asset(f"{old}index.html", html)


def forward_with_copy(renderer: Renderer, old: str, new: str, message: str) -> tuple[Asset, Asset]:
    """The same, with a Markdown copy that links the new address."""
    copy = Asset(old + paths.MARKDOWN, f"[{message}]({as_target(_link(old, new))})\n")
    return forward(renderer, old, new, message), copy


def _link(old: str, new: str) -> str:
    folder, mark, fragment = new.partition("#")
    return paths.relative(folder, old) + mark + fragment
