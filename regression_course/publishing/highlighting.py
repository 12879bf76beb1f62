"""Edit Pygments' HTML, on the site and in the slides."""

import re

# Names, punctuation and whitespace, which both styles draw in the code block's own colour.
PLAIN_TOKEN = re.compile(r'<span class="[npw]">([^<]*)</span>')
DOT_TOKEN = '<span class="o">.</span>'
NAME_TOKEN = r'<span class="n">(\w+)</span>'
DOTTED_NAME = re.compile(rf"{NAME_TOKEN}(?:{re.escape(DOT_TOKEN)}{NAME_TOKEN})+")


def unwrap_plain_tokens(html: str) -> str:
    """Remove the <span> elements that have no effect: three in five of those in a code block."""
    return PLAIN_TOKEN.sub(r"\1", html)


def link_dotted_names(html: str, urls: dict[str, str]) -> str:
    """Link each dotted name that is a key of `urls`. Strings and comments are other tokens."""

    def link_name(match: re.Match[str]) -> str:
        url = urls.get(".".join(re.findall(NAME_TOKEN, match[0])))
        # A lesson has dozens of these links, so they are not tab stops.
        return f'<a class="api-link" href="{url}" tabindex="-1">{match[0]}</a>' if url else match[0]

    return DOTTED_NAME.sub(link_name, html)
