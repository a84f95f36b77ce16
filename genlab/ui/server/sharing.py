"""A link as other machines must spell it, and its QR code."""

from ipaddress import ip_address
from socket import AF_INET
from urllib.parse import urlsplit

import psutil
import segno

from genlab.ui.server.access import is_loopback

EVERYWHERE = ("0.0.0.0", "::")


def shared(link: str, bound_to: str) -> dict[str, str]:
    """There is a code only where another machine can reach the server, and the link fits in one."""
    parts = urlsplit(link)
    if _is_local(parts.hostname or ""):
        host = _own_address() if bound_to in EVERYWHERE else bound_to
        if _is_local(host):
            return {"link": link, "reach": "local"}
        port = f":{parts.port}" if parts.port else ""
        link = parts._replace(netloc=(f"[{host}]" if ":" in host else host) + port).geturl()
    try:
        return {
            "link": link,
            "qr": segno.make(link, micro=False).svg_data_uri(light="#fff", border=2),
        }
    except segno.DataOverflowError:
        return {"link": link}


def _is_local(host: str) -> bool:
    return is_loopback(host) or host in EVERYWHERE


def _own_address() -> str:
    """From the list of interfaces, so that no other host is asked. Virtual ones come last."""
    running = psutil.net_if_stats()
    found = [
        (
            name.lower().startswith(("docker", "br-", "veth", "vir", "vm", "tun", "utun")),
            each.address,
        )
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == AF_INET and name in running and running[name].isup
        if not (_is_local(each.address) or ip_address(each.address).is_link_local)
    ]
    return min(found, key=lambda pair: pair[0], default=(False, "127.0.0.1"))[1]
