"""The demo's share cycle. Its agents are scripts, and the proxy, the runs and the commit are the real ones."""

import sys
from dataclasses import replace

from proofboard import config as configs
from proofboard.demo import agent_script
from proofboard.demo.server import Server
from proofboard.evidence.records.formats import Json
from proofboard.evidence.store.repository import Repository
from proofboard.share.running.cycle import run_cycles

PROMPTS: list[Json] = [{"id": id, "text": text} for id, text in agent_script.QUESTIONS.items()]
_COMMAND = [sys.executable, "-I", "-S", agent_script.__file__]
SHARE_CONFIG: Json = {
    "agents": [
        {"id": f"scripted-{role}", "command": [*_COMMAND, role], "model_hosts": [agent_script.MODEL_HOST]}
        for role in agent_script.ROLES
    ],
    "share": {"timeout": 60, "parallel": 4, "publish": True},
}


def run_scripted_cycle(repository: Repository, server: Server) -> None:
    """Run the scripted agents on a board whose config holds SHARE_CONFIG, and PROMPTS as its market's prompts."""
    config = configs.load(repository.root)
    # Whatever the file says, every host leads to the demo's server.
    network = config.file.network.model_copy(update={"routes": {"*": server.origin}})
    routed = replace(config, file=config.file.model_copy(update={"network": network}))
    run_cycles(repository, routed, approve=lambda works: None)
