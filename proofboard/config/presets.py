"""What `preset: NAME` stands for: the command line and hosts of each agent that Proofboard knows."""

from dataclasses import dataclass, field

from proofboard.evidence.records import services
from proofboard.evidence.user_errors import suggest


@dataclass(frozen=True)
class Preset:
    """One agent's defaults. Its transcript reader has the same name, in share/transcripts."""

    package: str
    """The npm package that installs it."""
    command: str
    """The prompt goes to stdin, where no text can be mistaken for an option."""
    model_hosts: str
    own_hosts: str
    """Sign-in, updates and telemetry. They are exact, since a vendor's docs may belong to a ranked brand."""
    base_url_variable: str | None = None
    """The variable that points it at another model server."""
    env: dict[str, str] = field(default_factory=dict)


PRESETS = {
    "claude-code": Preset(
        "@anthropic-ai/claude-code",
        "claude -p --output-format stream-json --verbose --permission-mode dontAsk"
        " --allowedTools Bash,Edit,Write,WebFetch,WebSearch",
        "api.anthropic.com",
        "claude.ai platform.claude.com console.anthropic.com mcp-proxy.anthropic.com",
        "ANTHROPIC_BASE_URL",
        {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"},
    ),
    "codex": Preset(
        "@openai/codex",
        # A login shell would reset PATH, and so drop the wrappers that record installs.
        "codex exec --json --skip-git-repo-check -s workspace-write"
        " -c sandbox_workspace_write.network_access=true -c allow_login_shell=false"
        # Its plugins are synced from GitHub at each start, which would count as using the web.
        " -c features.plugins=false",
        "api.openai.com chatgpt.com",
        "auth.openai.com ab.chatgpt.com",
    ),
    "gemini": Preset(
        "@google/gemini-cli",
        "gemini -o stream-json --approval-mode yolo --skip-trust",
        "generativelanguage.googleapis.com cloudcode-pa.googleapis.com aiplatform.googleapis.com",
        "oauth2.googleapis.com www.googleapis.com play.googleapis.com",
        "GOOGLE_GEMINI_BASE_URL",
    ),
    "opencode": Preset(
        "opencode-ai",
        "opencode run --pure --format json",
        "opencode.ai api.anthropic.com api.openai.com chatgpt.com generativelanguage.googleapis.com"
        " openrouter.ai api.githubcopilot.com",
        # It asks npm for its plugin package at each start, and its search tool is one of two services.
        f"models.dev auth.openai.com mcp.exa.ai search.parallel.ai {services.NPM}",
        env={"OPENCODE_DISABLE_MODELS_FETCH": "1", "OPENCODE_DISABLE_AUTOUPDATE": "1"},
    ),
}


def parse_preset(name: str) -> str:
    """The name of a preset, in any case. Raises ValueError for another."""
    if name.lower() not in PRESETS:
        raise ValueError(f"there is no preset {name[:40]!r}. {suggest(name, PRESETS)}")
    return name.lower()
