"""Real documentation sites, as Debian ships them, served by Debian's nginx on loopback."""

import contextlib
import socket
import subprocess
import time
from pathlib import Path

from support.web import closed_port

ROOTS = {
    name: Path("/usr/share/doc") / folder
    for name, folder in {
        "flask": "python-flask-doc/html",
        "requests": "python-requests-doc/html",
        "mkdocs": "mkdocs/html",
        "sqlite": "sqlite3",
        "git": "git-doc",
        "postgresql": "postgresql-doc-15/html",
    }.items()
}
_CONFIG = """
daemon off; master_process off; user root; pid {folder}/nginx.pid; error_log {folder}/error.log;
events {{ worker_connections 4096; }}
http {{
  include /etc/nginx/mime.types; gzip on; keepalive_requests 100000;
  log_format timed '$msec $http_x_forwarded_host $request_uri $status "$http_user_agent"';
  log_format durations '$msec $request_time $http_x_forwarded_host $request_uri $status';
  access_log {folder}/access.log timed;
  client_body_temp_path {folder}; proxy_temp_path {folder}; fastcgi_temp_path {folder};
  uwsgi_temp_path {folder}; scgi_temp_path {folder};
  {servers}
}}
"""


@contextlib.contextmanager
def nginx(folder, servers):
    """Run one server for each body of directives, and give their origins under the same names."""
    origins = {}
    while len(set(origins.values())) < len(servers):
        origins = {name: closed_port() for name in servers}
    blocks = [f"server {{ listen {origins[name][7:]} backlog=4096; {body} }}" for name, body in servers.items()]
    (folder / "nginx.conf").write_text(_CONFIG.format(folder=folder, servers="\n".join(blocks)))
    process = subprocess.Popen(["/usr/sbin/nginx", "-e", folder / "error.log", "-c", folder / "nginx.conf"])
    try:
        for origin in origins.values():
            while True:
                assert process.poll() is None, (folder / "error.log").read_text()
                with (
                    contextlib.suppress(OSError),
                    socket.create_connection(("127.0.0.1", int(origin.rpartition(":")[2]))),
                ):
                    break
                time.sleep(0.02)
        yield origins
    finally:
        process.terminate()
        process.wait()


def site(name, **files):
    """Directives for one of the sites, with `robots` or `llms` served from another file."""
    laid_over = "".join(f"location = /{stem}.txt {{ alias {path}; }}" for stem, path in files.items())
    return f"root {ROOTS[name]}; index index.html; {laid_over}"
