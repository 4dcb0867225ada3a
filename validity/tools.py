"""Other people's programs and prose, each at a pinned version, installed into the cache when first asked for."""

import os
import subprocess
import sys
from pathlib import Path

from validity.cache import cached_folder

# A generator comes with the plugins that our fixes recommend, so that tests can apply those fixes.
NPM = {
    "vitepress": ["vitepress@1.6.4", "vitepress-plugin-llms@1.15.0"],
    "starlight": ["@astrojs/starlight@0.43.1", "astro@7.3.8", "starlight-llms-txt@0.12.0"],
    "docusaurus": [
        *(f"@docusaurus/{name}@3.10.2" for name in ("core", "preset-classic", "faster")),
        *(f"{name}@19.3.1" for name in ("react", "react-dom")),
        "docusaurus-plugin-llms@0.7.0",
    ],
    "docsify": ["docsify@5.0.0"],
    "swagger-ui": ["swagger-ui-dist@5.36.0"],
    "prose": ["fastify@5.12.10", "npm@12.2.3", "pino@10.4.0", "undici@8.14.1", "@readme/oas-examples@8.2.2"],
    "turndown": ["turndown@7.2.5"],
    "js-tiktoken": ["js-tiktoken@1.0.21"],
    "afdocs": ["afdocs@0.24.0"],
    "vercel": ["@vercel/agent-readability@0.7.0"],
}
PYPI = {
    "mkdocs-material": ["mkdocs==1.6.1", "mkdocs-material==9.8.3", "mkdocs-llmstxt==0.5.1"],
    "sphinx": [
        "sphinx==9.0.4",
        "furo==2025.12.19",
        "flask==3.1.3",
        "sphinx-llm==1.1.0",
        "sphinx-sitemap==2.9.1",
        "sphinxext-opengraph==0.13.0",
    ],
    "mcp-server-fetch": ["mcp-server-fetch==2026.10.24"],
    "geo-check": ["geo-check==0.4.0"],
}
_NO_TELEMETRY = {
    "ASTRO_TELEMETRY_DISABLED": "1",
    "DO_NOT_TRACK": "1",
    "SCARF_ANALYTICS": "false",
    "NO_UPDATE_NOTIFIER": "1",
    "npm_config_update_notifier": "false",
    "NO_MKDOCS_2_WARNING": "1",
}


def run(*command: object, cwd: Path | None = None, env: dict[str, str] | None = None) -> str:
    """What the command prints. If it fails, the error holds all of its output."""
    done = subprocess.run([str(part) for part in command], cwd=cwd, env=env, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def node() -> Path:
    """Node.js 22, which Astro and afdocs need and Debian 12 lacks."""
    create = ("micromamba", "create", "--quiet", "--yes", "--override-channels", "-c", "conda-forge", "nodejs=22")
    return cached_folder("tools/node", create, lambda folder: run(*create, "--prefix", folder)) / "bin/node"


def environment() -> dict[str, str]:
    """Our environment, with that Node.js first on PATH and telemetry off."""
    return os.environ | _NO_TELEMETRY | {"PATH": f"{node().parent}{os.pathsep}{os.environ['PATH']}"}


def node_modules(name: str) -> Path:
    def install(folder: Path) -> None:
        options = ("--ignore-scripts", "--no-audit", "--no-fund", "--prefix", folder)
        run("npm", "install", *options, *NPM[name], env=environment())

    return cached_folder(f"tools/{name}", NPM[name], install) / "node_modules"


def python_bin(name: str) -> Path:
    def install(folder: Path) -> None:
        run(sys.executable, "-m", "venv", "--without-pip", folder)
        run(sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", *PYPI[name])

    return cached_folder(f"tools/{name}", PYPI[name], install) / "bin"


def debian_package(name: str) -> Path:
    """The files of a Debian package, unpacked and not installed. Debian's release pins the version."""

    def unpack(folder: Path) -> None:
        folder.mkdir()
        run("apt-get", "download", name, cwd=folder)
        for archive in folder.glob("*.deb"):
            run("dpkg-deb", "--extract", archive, folder)
            archive.unlink()

    return cached_folder(f"debian/{name}", name, unpack)
