"""Crawler tokens, and whether a robots.txt bars one."""

from dataclasses import dataclass

from proofboard.evidence.readers.robots import Decision, Robots


@dataclass(frozen=True)
class Agent:
    """A crawler or fetch tool, as robots.txt names it."""

    token: str
    vendor: str
    purpose: str
    """`search`, `engine`, `user` or `training`."""
    obeys: bool
    source: str | None = None
    fallback: str | None = None
    """The token whose group it follows when its own is not named."""
    wildcard: bool = True
    """Whether the `*` group applies to it."""
    rfc_only: bool = False
    """Whether it is known to group lines exactly as RFC 9309 does."""


@dataclass(frozen=True)
class Access:
    """Whether a robots.txt lets one agent fetch one URL."""

    agent: Agent
    decision: Decision
    disputed: Decision | None = None
    """The reading that bars the agent, when the other one lets it in."""


def access(robots: Robots, agent: Agent, url: str) -> Access:
    """An agent's access to a URL. It is barred only when both readings of an ambiguous file bar it."""
    token = agent.token
    if not robots.names(token):
        if not agent.wildcard:
            return Access(agent, Decision(allowed=True))
        token = agent.fallback or token
    rfc, split = robots.readings(token, url)
    if agent.rfc_only or rfc.allowed == split.allowed:
        return Access(agent, rfc)
    return Access(agent, rfc, split) if rfc.allowed else Access(agent, split, rfc)
