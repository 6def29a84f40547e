"""The `thetalab` command."""

import argparse
import runpy
import socket
import sys
from ipaddress import ip_address
from pathlib import Path

import psutil

APP = Path(__file__).resolve().parents[1] / "app.py"


def room_addresses() -> list[str]:
    """This machine's addresses on its networks, read from its interfaces without any traffic."""
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    return [
        entry.address
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up
        and entry.family == socket.AF_INET
        and not ip_address(entry.address).is_loopback
    ]


def announce(port: int) -> None:
    links = "".join(f"      http://{address}:{port}\n" for address in room_addresses())
    print(f"\n  Students open:\n\n{links}", flush=True)


def streamlit_flags(arguments: list[str] | None = None) -> list[str]:
    parser = argparse.ArgumentParser(
        prog="thetalab",
        description="Start Theta Lab. Any other flag goes to `streamlit run`.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "--classroom", action="store_true", help="serve the whole room, and print its address"
    )
    parser.add_argument("--server.port", dest="port", type=int, help="default: 8501")
    options, flags = parser.parse_known_args(arguments)
    if not options.classroom:
        return [f"--server.port={options.port}", *flags] if options.port else flags

    port, addresses = options.port or 8501, room_addresses()
    if not addresses:
        parser.error("this machine is on no network. Join the room's Wi-Fi, or start a hotspot.")
    announce(port)
    # Told its own address, Streamlit does not ask the internet for one.
    return [
        "--server.address=0.0.0.0",
        f"--server.port={port}",
        f"--browser.serverAddress={addresses[0]}",
        *flags,
    ]


def main() -> None:
    sys.argv[1:] = ["run", str(APP), *streamlit_flags()]
    runpy.run_module("streamlit", run_name="__main__")


if __name__ == "__main__":
    main()
