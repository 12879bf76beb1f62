"""The opening of a report: its main results, for a reader who stops there."""

import numpy as np
import pandas as pd

from regression_utils.fitting.input_validation import Array

from .columns import split_words
from .formatting import format_distinct, format_value
from .labels import LABEL_WORDS
from .results import Results
from .sentences import describe_coefficients, label_response, name_interval
from .table_fit import TableFit

MAX_LISTED_TERMS = 4
HELD_FIXED_CLAUSE = ", with the other predictors held fixed"


def list_findings(results: Results, cases: pd.DataFrame | None) -> list[str]:
    """`cases` is the result of `format_cases`."""
    return [
        *([] if cases is None else _describe_ranking(results.fit, cases)),
        *_describe_associations(results.fit, results.coefficients),
        *_describe_typical_error(results.fit),
    ]


def _describe_ranking(fit: TableFit, cases: pd.DataFrame) -> list[str]:
    rows = [row for row in cases.itertuples(name=None) if row[0]]
    if not rows:
        return []
    label_name, heading = cases.columns[0], cases.columns[-4]
    prefix = "" if split_words(label_name) & LABEL_WORDS else f"{label_name} "
    _, label, *_, prediction, low, high, remark = rows[0]
    sentence = (
        f"Ranked first: {prefix}{label}. Its {heading} is {prediction} "
        f"({name_interval(fit)}: {low} to {high})."
    )
    if remark:
        sentence += f" Treat that with caution: {remark}."
        if alternative := next((row for row in rows if not row[-1]), None):
            _, label, *_, prediction, _, _, _ = alternative
            sentence += f" The highest with no such remark is {prefix}{label}: {prediction}."
    return [sentence]


def _describe_associations(fit: TableFit, coefficients: pd.DataFrame) -> list[str]:
    """Interpret the clearest coefficients, and name those whose sign is uncertain."""
    if fit.has_unit_root and not fit.differenced_time:
        return ["No association is established: series that drift can look related by chance."]
    _, *interpretations = describe_coefficients(fit, coefficients)
    slopes = coefficients[["low", "high", "p_value"]].to_numpy()[1:]
    interacting_names = {*pair for pair in fit.specification.interactions}
    shapes, clear, uncertain = [], [], []
    for term, sentence, (low, high, p_value) in zip(
        fit.design.terms, interpretations, slopes, strict=True
    ):
        name, *partners = term.predictor_names
        is_clear = low > 0 or high < 0
        if partners:
            if is_clear:
                shapes.append(
                    f"How {fit.response.name} changes with {name} depends on {partners[0]}."
                )
        elif not term.comparison:
            shapes.append(f"The fit is a curve in {name}, so no single slope describes it.")
        elif is_clear:
            interval = _format_interval(fit, np.array([low, high]) * term.step)
            sentence = sentence.replace(HELD_FIXED_CLAUSE, "").removesuffix(".")
            clear.append((p_value, f"{sentence} (95% confidence interval: {interval})."))
        elif name not in interacting_names:  # otherwise the sign is uncertain only at a baseline
            uncertain.append(term.comparison)

    findings = [*dict.fromkeys(shapes), *(each for _, each in sorted(clear)[:MAX_LISTED_TERMS])]
    if uncertain:
        subject = (
            f"the probability of {fit.response.label}"
            if fit.family == "binomial"
            else fit.response.name
        )
        listing = ", or ".join(uncertain[:MAX_LISTED_TERMS])
        findings.append(f"The data do not show whether {subject} is higher or lower {listing}.")
    if len(fit.design.predictors) > 1:
        sentence = "Each comparison holds the other predictors fixed."
        if max(len(clear), len(uncertain)) > MAX_LISTED_TERMS or interacting_names:
            sentence += " The table of coefficients has the rest."
        findings.append(sentence)
    return findings


def _format_interval(fit: TableFit, effects: Array) -> str:
    """Format the ends of an effect as its sentence does: a ratio, a percentage or a magnitude."""
    ratios = np.exp(effects.clip(max=700))
    if fit.family == "binomial":
        return " to ".join(format_distinct([*ratios, 1], 3)[:2])
    if fit.family == "poisson" or fit.response.is_logged:
        return " to ".join(
            f"{each}%" for each in format_distinct(np.sort(100 * abs(ratios - 1)), 3)
        )
    return " to ".join(format_distinct(np.sort(abs(effects)), 4))


def _describe_typical_error(fit: TableFit) -> list[str]:
    if not len(fit.held_out_errors):
        return []
    error = float(np.sqrt(fit.held_out_errors.mean()))
    baseline_error = float(np.sqrt(np.nanmean(fit.validation.baseline_errors)))
    if error >= baseline_error:
        return ["On rows that it has not seen, the model predicts no better than the mean does."]
    if fit.family == "binomial":  # an error in a probability has no everyday unit
        return []
    return [
        f"On rows that the model has not seen, its predictions of {label_response(fit)} have a "
        f"root mean squared error of {format_value(error, 3)}, against "
        f"{format_value(baseline_error, 3)} for predicting the mean."
    ]
