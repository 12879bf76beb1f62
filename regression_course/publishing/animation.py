"""The README's animation: the degree explorer, as its slider moves."""

from io import BytesIO

from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont

from ..explorers import degree
from ..explorers.controls import list_positions
from ..figures.style import BLUE

SLIDER_HEIGHT = 56
FRAME_MILLISECONDS = 550


def render_animation() -> bytes:
    """Return a looping GIF with a frame for each degree."""
    explorer = degree()
    control = explorer.controls["degree"]
    positions, frames = list_positions(control), []
    for index, control.value in enumerate(positions):
        picture = Image.open(BytesIO(explorer.frame()))
        frame = Image.new("RGB", (picture.width, picture.height + SLIDER_HEIGHT), "white")
        frame.paste(picture, (0, SLIDER_HEIGHT))
        draw_slider(frame, f"{control.description} {control.value}", index / (len(positions) - 1))
        frames.append(frame.quantize(48, Image.Quantize.FASTOCTREE))
    gif = BytesIO()
    frames[0].save(gif, "gif", append_images=frames[1:], duration=FRAME_MILLISECONDS, loop=0)
    return gif.getvalue()


def draw_slider(frame: Image.Image, label: str, fraction: float) -> None:
    draw, y = ImageDraw.Draw(frame), SLIDER_HEIGHT / 2
    left, right = 0.3 * frame.width, 0.8 * frame.width
    font = ImageFont.truetype(findfont("DejaVu Sans"), 20)
    draw.text((0.15 * frame.width, y), label, "black", font, anchor="lm")
    draw.line([(left, y), (right, y)], "lightgrey", width=6)
    draw.circle((left + fraction * (right - left), y), 11, BLUE)
