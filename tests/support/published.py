"""Assertions on a page of the site or the slides."""

from html import unescape
from urllib.parse import unquote, urldefrag, urlparse
from urllib.request import url2pathname


def assert_links_resolve(page):
    for link in set(page.evaluate("[...document.links].map(link => link.href)")):
        if link.startswith("file:"):
            url, anchor = urldefrag(link)
            with open(url2pathname(urlparse(url).path), encoding="utf-8") as file:
                assert anchor in ("", "/") or f'id="{unquote(anchor)}"' in unescape(file.read()), (
                    link
                )
