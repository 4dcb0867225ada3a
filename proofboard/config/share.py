"""The parts of proofboard.yml that share cycles use."""

from proofboard.evidence.user_files import Strict


class PromptEntry(Strict):
    id: str
    text: str


class AgentEntry(Strict):
    id: str
    command: list[str]


class ShareSection(Strict):
    publish: bool = False
    """Whether actions, share and gaps appear on the public site."""
