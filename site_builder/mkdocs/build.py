"""Staging a board's MkDocs project, and running MkDocs on it."""

import gc
import io
import logging
import os
import shutil
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from jinja2 import TemplateError
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException

from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.store.checksums import is_desktop_file
from proofboard.site_builder.mkdocs.project import DOCS, HEADER, OVERRIDES, USER_MAIN, Project, write_project
from proofboard.site_builder.mkdocs.user_config import FILE, dump_config, invalid
from proofboard.site_builder.mkdocs.user_project import UserProject
from proofboard.site_builder.model.context import BuildContext

log = logging.getLogger("proofboard")


def stage_site(context: BuildContext, user: UserProject, folder: Path) -> None:
    """Write the MkDocs project into a folder that is new, empty or an earlier stage."""
    staged_before = (folder / FILE).is_file() and (folder / FILE).read_bytes().startswith(HEADER.encode())
    is_empty = folder.is_dir() and all(is_desktop_file(one.name) for one in folder.iterdir())
    if folder.exists() and not staged_before and not is_empty:
        raise BadInput(f"{folder} holds files that Proofboard did not stage. Give --stage a new or empty folder.")
    for source in filter(None, (user.docs_dir, user.custom_dir)):
        if folder.resolve().is_relative_to(source.resolve()):
            raise BadInput(f"{folder} is inside {source}, which the site is made from. Give --stage another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    with _fewer_collections(), tempfile.TemporaryDirectory(dir=folder, prefix=".new-") as scratch:
        write_project(context, user, Path(scratch))
        for name in (FILE, DOCS, OVERRIDES):
            if (folder / name).is_dir():
                shutil.rmtree(folder / name)
            Path(scratch, name).replace(folder / name)


def build_site(context: BuildContext, user: UserProject, site: Path, scratch: Path) -> str | None:
    """Stage the project in `scratch` and build it into `site`. Gives the URL that it was built for."""
    os.environ.setdefault("NO_MKDOCS_2_WARNING", "1")
    copies = scratch / "copies"
    with _fewer_collections(), _mkdocs_warnings() as warnings:
        project = write_project(context, user, scratch.absolute(), copies=copies)
        gc.collect()  # frees the renderer before MkDocs reads every page into memory
        _run(_load(project, user, site, warnings), project, user, warnings)
    shutil.copytree(copies, site, copy_function=os.replace, dirs_exist_ok=True)
    for message in warnings:
        log.warning("MkDocs: %s", message)
    return project.url


def _load(project: Project, user: UserProject, site: Path, warnings: list[str]) -> MkDocsConfig:
    """As if the file lay in the board, where the user's plugins and hooks look for their own files."""
    theme = project.config["theme"] | {"custom_dir": str(project.folder / OVERRIDES)}
    settings = project.config | {"docs_dir": str(project.folder / DOCS), "site_dir": str(site), "theme": theme}
    try:
        return load_config(io.StringIO(dump_config(settings)), config_file_path=str(user.config_path.absolute()))
    except (MkDocsException, TypeError, AttributeError, ImportError, SyntaxError) as error:
        raise invalid(user.config_path, "; ".join(warnings) or str(error)) from error


def _run(config: MkDocsConfig, project: Project, user: UserProject, warnings: list[str]) -> None:
    config.plugins.on_startup(command="build", dirty=False)
    try:
        build(config)
    except (MkDocsException, TemplateError, UnicodeDecodeError) as error:
        place = _line_in_overrides(error, project, user)
        causes = "\n".join([*warnings[-10:], place + " ".join(str(error).split())])
        advice = f"Correct {user.config_path} or your own pages, and build again. The last site is still in place."
        raise BadInput(f"MkDocs could not build the site:\n{causes}\n{advice}") from error
    finally:
        config.plugins.on_shutdown()


def _line_in_overrides(error: Exception, project: Project, user: UserProject) -> str:
    """The line of the user's own template at which the build stopped. Jinja2 puts those in the traceback."""
    folder = project.folder / OVERRIDES
    staged = {folder / (USER_MAIN if name == "main.html" else name): file for name, file in user.overrides.items()}
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename) in staged]
    return f"{staged[Path(frames[-1].filename)]}, line {frames[-1].lineno}: " if frames else ""


@contextmanager
def _fewer_collections() -> Iterator[None]:
    """A build holds a long history in memory, and each full collection walks all of it."""
    thresholds = gc.get_threshold()
    gc.set_threshold(50_000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@contextmanager
def _mkdocs_warnings() -> Iterator[list[str]]:
    """MkDocs logs the cause of a failure, and raises only that it failed."""
    warnings: list[str] = []

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            warnings.append(" ".join(record.getMessage().split()))

    logger = logging.getLogger("mkdocs")
    handler = Collector(logging.WARNING)
    logger.addHandler(handler)
    try:
        yield warnings
    finally:
        logger.removeHandler(handler)
