"""Upload a table, pick two of its columns, and see their line."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from ipywidgets import FileUpload

from regression_utils.datasets.bundled import sample_file
from regression_utils.fitting.input_validation import Array
from regression_utils.fitting.models import LinearRegression

from ..figures.formatting import format_number, format_values
from ..figures.sampling import select_plot_rows
from ..figures.style import BLUE, apply_course_style
from ..tables.reader import TableSource, read_table_with_note
from .controls import create_dropdown, observe_value
from .explorer import Explorer, create_figure
from .panels import add_animated_line, shorten_label
from .uploads import UploadReader, list_plottable_columns
from .visibility import describe_out_of_view

MAX_PLOTTED_ROWS = 1000


@apply_course_style()
def your_data(table: pd.DataFrame | TableSource | None = None, **options: Any) -> ColumnPicker:
    """Pick two columns of a table or an uploaded file, and see their fitted line.

    x may hold numbers or dates, and y numbers. A column with an invalid cell stays text.

    Parameters
    ----------
    table : DataFrame, path or upload, optional
        A DataFrame, or any source that `ru.read_table` accepts. The default is a synthetic sample.
    **options
        Options of `ru.read_table`. They apply to one file: `table`, or else the first upload
        that they suit. A later upload of the same name keeps them.

    Returns
    -------
    ColumnPicker
        An explorer whose controls are ``x`` and ``y``.

    Examples
    --------
    >>> picker = your_data(pd.DataFrame({"hours": [1, 2, 3], "pay": [15, 25, 35]}))
    >>> picker.summary
    'Fitted line: pay = 5 + 10 × hours, with R² = 1.00 (3 of 3 rows have both values).'
    """
    reader = UploadReader(options)
    if table is None:
        sample, note = read_table_with_note(sample_file("van_log.csv"))
        return ColumnPicker(sample, f"Synthetic sample. {note}", reader)
    if isinstance(table, pd.DataFrame):
        return ColumnPicker(table, "", reader)
    return ColumnPicker(*reader.read_source(table), reader)


class ColumnPicker(Explorer):
    """The explorer that `your_data` returns.

    Attributes
    ----------
    table : pandas.DataFrame
        The current table. One read from a file is indexed by the file's row numbers.
    x, y : hashable
        The names of the selected columns.
    upload : ipywidgets.FileUpload
        The button that replaces `table`.

    Examples
    --------
    >>> picker = your_data()
    >>> picker.x, picker.y, len(picker.table)
    ('temperature', 'takings', 90)
    """

    def __init__(self, table: pd.DataFrame, note: str, reader: UploadReader) -> None:
        x_names, y_names = list_plottable_columns(table)
        x, y = _select_default_columns(table)
        self.table, self._note, self._reader = table, note, reader
        self.upload = FileUpload(description="Upload a file", layout={"width": "14em"})

        # Every pair of columns is scaled to the unit square, so the background never changes.
        figure, axes = create_figure()
        figure.set_layout_engine("none")
        axes.set_position((0.15, 0.17, 0.82, 0.74))
        axes.set(xlim=(-0.04, 1.04), ylim=(-0.06, 1.06), title="The least-squares line")
        axes.set_xticks([0, 1], ["", ""])
        axes.set_yticks([0, 1], ["", ""])
        self._points = add_animated_line(axes, "o", color=BLUE, markersize=4.5, mew=0, alpha=0.7)
        self._line = add_animated_line(axes)
        x_style: dict[str, Any] = {"animated": True, "parse_math": False, "va": "center"}
        y_style = x_style | {"rotation": 90, "rotation_mode": "anchor"}
        self._labels = [  # the minimum, the name and the maximum: of x, then of y
            axes.text(-0.02, -0.14, "", ha="left", **x_style),
            axes.text(0.5, -0.24, "", ha="center", **x_style),
            axes.text(1.02, -0.14, "", ha="right", **x_style),
            axes.text(-0.095, -0.03, "", ha="left", **y_style),
            axes.text(-0.18, 0.5, "", ha="center", **y_style),
            axes.text(-0.095, 1.03, "", ha="right", **y_style),
        ]
        controls = {
            "x": create_dropdown("x, the predictor", x_names, x),
            "y": create_dropdown("y, the response", y_names, y),
        }
        alt = "A scatter plot of the two chosen columns, with their least-squares line."
        super().__init__(figure, controls, self._update_plot, alt, buttons=[self.upload])
        observe_value(self.upload, self._handle_upload)

    @property
    def x(self) -> Hashable:
        return self.controls["x"].value

    @property
    def y(self) -> Hashable:
        return self.controls["y"].value

    def _update_plot(self, x: Hashable, y: Hashable) -> str:
        x_values, origin = _convert_to_floats(self.table[x])
        y_values, _ = _convert_to_floats(self.table[y])
        is_complete = np.isfinite(x_values) & np.isfinite(y_values)
        x_values, y_values = x_values[is_complete], y_values[is_complete]
        labels = [*_format_axis_labels(x, x_values, origin), *_format_axis_labels(y, y_values)]
        for artist, label in zip(self._labels, labels, strict=True):
            artist.set_text(label)

        row_summary = f"{len(x_values):,} of {len(self.table):,} rows have both values"
        scaled_x = _scale_to_unit_range(x_values, x_values)
        scaled_y = _scale_to_unit_range(y_values, y_values)
        residuals = scaled_y  # a placeholder, if there is no fit
        self._line.set_data([], [])
        if x == y:
            result = f"Pick two different columns: x and y are both {x}."
        elif len(x_values) < 3:
            result = f"Only {row_summary}, which is too few to judge a line."
        elif np.ptp(x_values) == 0 or np.ptp(y_values) == 0:
            name = x if np.ptp(x_values) == 0 else y
            result = f"{row_summary}, but {name} is the same in all of them. Pick another column."
        else:
            model = LinearRegression().fit(x_values, y_values)
            intercept, slope = model.beta_
            end_predictions = model.predict([x_values.min(), x_values.max()])
            self._line.set_data([0, 1], _scale_to_unit_range(end_predictions, y_values))
            residuals = y_values - model.predict(x_values)
            term = x if origin is None else f"days since {_format_date(origin)}"
            result = (
                f"Fitted line: {y} = {format_number(intercept)} {'-' if slope < 0 else '+'} "
                f"{format_number(abs(slope))} × {term}, with R² = "
                f"{model.score(x_values, y_values):z.2f} ({row_summary})."
            )
        extremes = _find_extreme_rows(scaled_x, scaled_y, residuals)
        plotted_rows = select_plot_rows(len(x_values), MAX_PLOTTED_ROWS, required=extremes)
        self._points.set_data(scaled_x[plotted_rows], scaled_y[plotted_rows])
        result += describe_out_of_view({"the line": self._line}, unbounded=["the line"])
        if len(x_values) > MAX_PLOTTED_ROWS:
            result += f" About {MAX_PLOTTED_ROWS:,} are drawn, with the extremes."
        return f"{result} {self._note}".strip()

    def _handle_upload(self) -> None:
        if not self.upload.value:
            return
        file = self.upload.value[0]
        try:
            table, note = self._reader.read_upload(file)
        except Exception as error:  # Jupyter would only write it to the log console
            self.upload.value = ()  # or the same file, sent again, would trigger no change event
            self.show_message(
                f"Could not use {file['name']}. {error} The earlier table is still here."
            )
            return
        # A corrected copy of a file keeps its chosen columns.
        x_names, y_names = list_plottable_columns(table)
        is_kept = self.x in x_names and self.y in y_names
        x, y = (self.x, self.y) if is_kept else _select_default_columns(table)
        with self.replace_data():
            self.table, self._note = table, f"{file['name']}: {note}"
            for control, names, name in zip(
                self.controls.values(), (x_names, y_names), (x, y), strict=True
            ):
                with control.hold_sync():
                    control.options = [(str(each), each) for each in names]
                    control.value = name


def _select_default_columns(table: pd.DataFrame) -> tuple[Hashable, Hashable]:
    x_names, y_names = list_plottable_columns(table)
    return next(name for name in x_names if name != y_names[-1]), y_names[-1]


def _convert_to_floats(column: pd.Series) -> tuple[Array, pd.Timestamp | None]:
    """Return the values, and the origin if they are dates, which count in days from the first."""
    if column.dtype.kind != "M":
        return column.to_numpy(float, na_value=np.nan), None
    dates = pd.DatetimeIndex(column)
    return ((dates - dates.min()) / pd.Timedelta(days=1)).to_numpy(float), dates.min()


def _scale_to_unit_range(values: Array, column: Array) -> Array:
    """Rescale, so that the column's lowest value is 0 and its highest is 1."""
    if len(column) == 0 or np.ptp(column) == 0:
        return np.full(len(values), 0.5)
    return (values - column.min()) / np.ptp(column)


def _find_extreme_rows(*columns: Array) -> list[int]:
    """Return the indices of the minimum and the maximum of each non-empty column."""
    return [int(find(each)) for each in columns if len(each) for find in (np.argmin, np.argmax)]


def _format_axis_labels(
    name: Hashable, values: Array, origin: pd.Timestamp | None = None
) -> tuple[str, str, str]:
    if len(values) == 0:
        return "", shorten_label(name), ""
    ends = [values.min(), values.max()]
    if origin is None:
        low, high = format_values(ends)
    else:
        low, high = (_format_date((origin + pd.Timedelta(days=end)).round("s")) for end in ends)
    return low, shorten_label(name), high


def _format_date(date: pd.Timestamp) -> str:
    return f"{date:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
