"""Fails any connection or name look-up that is not for loopback. Child processes get it through sitecustomize."""

import ipaddress
import os
import sys

LOG = "PROOFBOARD_TEST_GUARD_LOG"


class OutsideConnection(BaseException):
    """Not an Exception, so that no handler in the product can take it for a network fault."""


def is_loopback(host):
    host = host.decode() if isinstance(host, bytes) else host
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host in (None, "", "localhost")


def check(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    if not is_loopback(host):
        if LOG in os.environ:
            with open(os.environ[LOG], "a") as log:  # noqa: PTH123
                log.write(f"{event} {host}\n")
        raise OutsideConnection(f"{event} to {host}: only loopback may be reached")


def install():
    sys.addaudithook(check)
