"""Which addresses may be contacted. A name is resolved once, and the address that was checked is the one used."""

import ipaddress
import socket
import time
from functools import partial

from proofboard.crawler.exchange import RequestFailed
from proofboard.crawler.pool import in_thread
from proofboard.evidence.records.fetch import ErrorCause

_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_NO_SUCH_NAME = (socket.EAI_NONAME, getattr(socket, "EAI_NODATA", socket.EAI_NONAME))


def is_public(text: str) -> bool:
    """Whether an address is on the public internet.

    `is_global` alone would admit multicast, and IPv6 forms that carry a private IPv4 address.
    """
    address = ipaddress.ip_address(text.partition("%")[0])
    if isinstance(address, ipaddress.IPv6Address):
        carried = address.ipv4_mapped or address.sixtofour or (address.teredo and address.teredo[1])
        if not carried and (address in _NAT64 or int(address) < 2**32):
            carried = ipaddress.IPv4Address(int(address) % 2**32)
        if carried:
            return is_public(str(carried))
        if address.is_site_local:
            return False
    return address.is_global and not address.is_multicast


def resolve(host: str, port: int, deadline: float) -> list[str]:
    """A host's addresses, looked up before the deadline."""
    try:
        return [str(ipaddress.ip_address(host))]
    except ValueError:
        pass
    found = in_thread(partial(socket.getaddrinfo, host, port, type=socket.SOCK_STREAM))  # it takes no timeout
    try:
        return [str(row[4][0]) for row in found.result(deadline - time.monotonic())]
    except (OSError, UnicodeError) as error:
        definite = isinstance(error, socket.gaierror) and error.errno in _NO_SUCH_NAME
        raise RequestFailed(
            ErrorCause.NO_SUCH_DOMAIN if definite else ErrorCause.NETWORK_DOWN, "its name has no address"
        ) from error


def permitted(host: str, port: int, deadline: float, allow_private: bool) -> list[str]:
    """Those of a host's addresses that may be contacted. Raises RequestFailed if there are none."""
    allowed = [address for address in resolve(host, port, deadline) if allow_private or is_public(address)]
    if not allowed:
        raise RequestFailed(
            ErrorCause.ADDRESS_REFUSED, "it has no public address; network.allow_private would permit it"
        )
    return allowed


def connect(addresses: list[str], port: int, deadline: float) -> socket.socket:
    """Connect to the first address that answers. One that hangs gets only half of the time, unless it is the last."""
    causes = set()
    for index, address in enumerate(addresses):
        share = (deadline - time.monotonic()) / min(2, len(addresses) - index)
        try:
            connection = socket.create_connection((address, port), max(share, 0.001))
        except TimeoutError:
            causes.add(ErrorCause.TIMEOUT)
        except ConnectionRefusedError:
            causes.add(ErrorCause.CONNECTION_REFUSED)
        except OSError:
            causes.add(ErrorCause.NETWORK_DOWN)
        else:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return connection
    most_telling_first = [ErrorCause.TIMEOUT, ErrorCause.CONNECTION_REFUSED, ErrorCause.NETWORK_DOWN]
    raise RequestFailed(min(causes, key=most_telling_first.index), "while connecting")
