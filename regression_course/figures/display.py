"""Display a figure so that every viewer and export format keeps it, with its alt text."""

from base64 import b64encode
from html import escape
from io import BytesIO

from matplotlib.figure import Figure
from PIL import Image
lazy import matplotlib.pyplot as plt
lazy from IPython.display import display

SCREEN_DPI = 80  # CSS pixels per inch; figures are rendered at a higher DPI, for projectors


def render_image_tag(
    image: bytes, mime_subtype: str, figure: Figure, alt: str, onload: str = ""
) -> str:
    """Return an <img> with an explicit size, which prevents a layout shift while it loads."""
    width, height = (figure.get_size_inches() * SCREEN_DPI).round().astype(int)
    handler = f'onload="{escape(onload)}" ' if onload else ""
    return (
        f'<img src="data:image/{mime_subtype};base64,{b64encode(image).decode()}" '
        f'width="{width}" height="{height}" decoding="sync" '
        f'style="max-width: 100%; height: auto" {handler}alt="{escape(alt)}">'
    )


def render_png(figure: Figure) -> bytes:
    """Return the figure as a 256-colour PNG, a third of the size of a true-colour one."""
    original, quantized = BytesIO(), BytesIO()
    figure.savefig(original, format="png", pil_kwargs={"compress_level": 0})
    image = Image.open(original).convert("RGB")
    image.quantize(method=Image.Quantize.MAXCOVERAGE).save(quantized, "png")
    return quantized.getvalue()


def build_mime_bundle(figure: Figure, alt: str) -> dict[str, str]:
    """Return the figure's MIME bundle, for `display(bundle, raw=True)`.

    A viewer renders one entry. Browsers select text/html, the only one that carries alt text;
    the LaTeX exporter ignores HTML and selects image/png.
    """
    png = render_png(figure)
    return {
        "text/html": render_image_tag(png, "png", figure, alt),
        "image/png": b64encode(png).decode(),
        "text/plain": alt,
    }


def show(figure: Figure, alt: str) -> None:
    """Display a figure with its alt text, then close it.

    Parameters
    ----------
    figure : matplotlib.figure.Figure
        The figure to display, such as the first value that `plt.subplots` returns.
    alt : str
        What the figure shows, for a reader who cannot see it.

    Raises
    ------
    ValueError
        If `figure` is not a Figure, or `alt` is not a string with visible text.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> import regression_utils as ru
    >>> figure, axes = plt.subplots()
    >>> lines = axes.plot([0, 1], [0, 2])
    >>> ru.show(figure, "A line that rises from 0 to 2.")  # doctest: +ELLIPSIS
    {...'A line that rises from 0 to 2.'}
    """
    if not isinstance(figure, Figure):
        raise ValueError(
            f"figure must be a matplotlib Figure, got {type(figure).__name__}. "
            'Call ru.show(figure, "what it shows"), with a figure, not its axes.'
        )
    if not isinstance(alt, str) or not alt.strip():
        raise ValueError(f"alt must be a string that says what the figure shows, got {alt!r}.")
    display(build_mime_bundle(figure, alt), raw=True)
    plt.close(figure)  # otherwise the inline backend displays it again when the cell ends
