"""A market's prompts: those in proofboard.yml, or those of the file that it names."""

from pathlib import Path

from pydantic import Field

from proofboard.config.model import MarketEntry
from proofboard.config.share import PromptEntry
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.user_files import Strict, decode, read_bytes, read_yaml, validate


class _PromptFile(Strict):
    prompts: list[PromptEntry] = Field(min_length=1)


def read_prompts(market: MarketEntry, root: Path) -> list[PromptEntry]:
    """A file is read only when a cycle needs it, so that a clone without it can still crawl and build."""
    if not market.prompts_file:
        return market.prompts
    path = root / market.prompts_file.replace("\\", "/")
    if path.suffix.lower() in (".yml", ".yaml", ".json"):
        listed = read_yaml(path)
    else:
        lines = (line.strip() for line in decode(read_bytes(path)).rstrip("\x1a").splitlines())
        listed = [line for line in lines if line and not line.startswith("#")]
    if not listed:
        raise BadInput(f"{path} holds no prompts. Write one on each line.")
    return validate(_PromptFile, listed if isinstance(listed, dict) else {"prompts": listed}, str(path)).prompts
