"""Generate the files in `data/samples/`: `python -m regression_course.synthetic.van`.

They are the synthetic log of an ice-cream van, saved as a spreadsheet in much of Europe saves it.
"""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from regression_utils.datasets.bundled import SAMPLES

DAYS, SEED = 90, 1
# The true coefficients, in euros a day.
BASE, PER_DEGREE, PER_HOUR, NOISE = -50, 18, 35, 40
PITCHES = {"beach": 0, "park": -60, "station": -140}
WEDDING_DAY, WEDDING_TAKINGS = 40, 650


def make_van_log(seed: int = SEED) -> pd.DataFrame:
    """A row for each day. Warm days are also long ones, and one day includes a wedding."""
    generator = np.random.default_rng(seed)
    season = 18 + 6 * np.sin(np.linspace(0, np.pi, DAYS))
    temperature = (season + generator.normal(0, 3.5, DAYS)).round(1)
    hours = np.round(2 * (7 + 0.2 * (temperature - 22) + generator.normal(0, 1, DAYS))) / 2
    pitch = generator.choice(list(PITCHES), DAYS)
    takings = BASE + PER_DEGREE * temperature + PER_HOUR * hours + [PITCHES[p] for p in pitch]
    takings += generator.normal(0, NOISE, DAYS)
    takings[WEDDING_DAY] += WEDDING_TAKINGS
    log = pd.DataFrame(
        {
            "date": pd.date_range("2024-06-01", periods=DAYS),
            "pitch": pitch,
            "temperature": temperature,
            "hours": hours,
            "cones": (takings / 3 + generator.normal(0, 4, DAYS)).round().astype(int),
            "takings": takings.round(1),
            "note": "",
        }
    )
    log.loc[WEDDING_DAY, "note"] = "includes a wedding booking"
    log.loc[[2, 3, 57], "temperature"] = np.nan
    log.loc[71, "hours"] = np.nan
    return log


def make_files() -> dict[str, bytes]:
    log = make_van_log()
    days = [
        [
            f"{date:%d.%m.%Y}",
            pitch,
            *map(_format_number, numbers),
            cones,
            _format_euros(takings),
            note,
        ]
        for date, pitch, *numbers, cones, takings, note in log.itertuples(index=False)
    ]
    title = ["Ice-cream van: summer log (synthetic data)", *[""] * 6]
    total = ["Total", "", "", "", log["cones"].sum(), _format_euros(log["takings"].sum()), ""]
    offers = [
        ["offer", "pitch", "temperature", "hours", "fee"],
        ["A", "beach", "24,0", "7,5", _format_euros(190)],
        ["B", "park", "24,0", "7,5", _format_euros(80)],
        ["C", "station", "24,0", "7,5", _format_euros(30)],
        ["D", "beach", "39,0", "7,5", _format_euros(190)],
        ["E", "harbour", "24,0", "7,5", _format_euros(60)],
    ]
    return {
        "van_log.csv": _encode_csv([title, list(log), *days, total]),
        "van_offers.csv": _encode_csv(offers),
    }


def _format_number(value: float) -> str:
    return "n/a" if np.isnan(value) else f"{value:.1f}".replace(".", ",")


def _format_euros(value: float) -> str:
    return f"{value:,.2f} €".translate(str.maketrans(",.", ".,"))


def _encode_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """Semicolons, Windows line endings, and UTF-8 with a byte-order mark."""
    return "".join(";".join(map(str, row)) + "\r\n" for row in rows).encode("utf-8-sig")


if __name__ == "__main__":
    SAMPLES.mkdir(exist_ok=True)
    for name, content in make_files().items():
        (SAMPLES / name).write_bytes(content)
