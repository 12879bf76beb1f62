"""Load the synthetic files. Population is in 10,000s; money is in $10,000s a year."""

from pathlib import Path

lazy import pandas as pd


def find_bundled_directory(package: Path, name: str) -> Path:
    """`data` and `notebooks` are inside a package in a wheel, and beside it in a checkout."""
    return package / name if (package / name).is_dir() else package.parent / name


DATA = find_bundled_directory(Path(__file__).parents[1], "data")
SAMPLES = DATA / "samples"


def load_restaurants(outlier: bool = False) -> pd.DataFrame:
    """Load the 97 cities that have a restaurant.

    Parameters
    ----------
    outlier : bool
        Whether to add a 98th city, and a `note` column that says why it is unusual.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> list(load_restaurants())
    ['population', 'profit']
    """
    cities = pd.read_csv(DATA / "restaurants.csv", keep_default_na=False)
    return cities if outlier else cities[cities["note"] == ""].drop(columns="note")


def load_test_cities() -> pd.DataFrame:
    """Load 40 further cities, which are held out to test predictions.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> list(load_test_cities())
    ['population', 'profit']
    """
    return pd.read_csv(DATA / "test_cities.csv")


def load_candidate_cities() -> pd.DataFrame:
    """Load 8 cities that have no restaurant yet.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> list(load_candidate_cities())
    ['city', 'population', 'site_cost']
    """
    return pd.read_csv(DATA / "candidate_cities.csv")


def sample_file(name: str) -> Path:
    """Locate a spreadsheet export to practise on.

    Parameters
    ----------
    name : {"van_log.csv", "van_offers.csv"}

    Returns
    -------
    Path

    Examples
    --------
    >>> sample_file("van_log.csv").is_file()
    True
    """
    if name not in (names := sorted(path.name for path in SAMPLES.glob("*.csv"))):
        raise ValueError(f"name must be one of {names}, not {name!r}.")
    return SAMPLES / name
