"""The address that links are given, so that they open on other people's devices."""

import os
from ipaddress import ip_address
from urllib.parse import urlsplit

import streamlit as st

from ..launcher import URL_VARIABLE


def public() -> str:
    """This page as the visitor reached it, or at the class's address if they came by loopback."""
    own, room = st.context.url or "", os.environ.get(URL_VARIABLE)
    return room + urlsplit(own).path if room and is_local(own) else own


def is_local(url: str) -> bool:
    """Whether it opens only on the computer that runs the app."""
    host = (urlsplit(url).hostname or "localhost").rstrip(".")
    try:
        number = ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return number.is_loopback or number.is_unspecified
