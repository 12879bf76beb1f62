"""Write statsmodels code that reproduces a fit. Column names appear only as string literals."""

import numpy as np

from .covariance import count_newey_west_lags
from .grouping import Grouping
from .regression import MAX_FIRTH_ITERATIONS
from .table_fit import TableFit
from .time_order import TimeOrder

IMPORTS = """\
import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import linalg, stats

"""
PACKAGE_IMPORT = "import regression_utils as ru\n\n"
SUMMARY = """\
margin = stats.t.ppf(0.975, df) * std_error
coefficients = pd.DataFrame(
    {"estimate": estimate, "low": estimate - margin, "high": estimate + margin}
)"""
MAX_CONDITION_NUMBER = 1e6


def write_code(fit: TableFit, loading_code: str) -> str:
    """Return code that defines `result` (statsmodels' fit), `coefficients` and `model`."""
    X = fit.regression.X[:: len(fit.regression.X) // 2000 + 1]
    is_scaled = np.linalg.cond(np.column_stack([np.ones(len(X)), X])) > MAX_CONDITION_NUMBER
    lines = _write_design(fit)
    if fit.family == "gaussian":
        terms = "X.iloc[:, 1:]" if fit.regression.has_intercept else "X"
        option = "" if fit.regression.has_intercept else "fit_intercept=False"
        lines.append(f"model = ru.LinearRegression({option}).fit({terms}, y)  # as report.model")
    if is_scaled:
        lines += [
            "scale = X.abs().max()  # similar magnitudes keep the fit accurate",
            "X = X / scale",
        ]
    lines += _write_fit(fit) + _write_standard_errors(fit)
    if fit.family != "gaussian":
        lines.append("model = result")
    if fit.regression.has_intercept and (indices := fit.list_inestimable_indices()):
        lines.append(f"std_error[{indices}] = np.nan  # each of these describes one group")
    lines.append(
        "estimate, std_error = result.params / scale, std_error / scale"
        if is_scaled
        else "estimate = result.params"
    )
    lines.append(f"df = {'np.inf' if np.isinf(fit.covariance.df) else f'{fit.covariance.df:.10g}'}")
    # The `fit` command's loading code imports the package too.
    loading_code = PACKAGE_IMPORT + loading_code.removeprefix(PACKAGE_IMPORT)
    return IMPORTS + loading_code + "\n".join([*lines, SUMMARY])


def _write_time_ranks(fit: TableFit, time: TimeOrder) -> str:
    keys = ", ".join(fit.specification.expressions[name] for name in time.names)
    return f"rows.groupby([{keys}], dropna=False).ngroup().to_numpy()"


def _write_design(fit: TableFit) -> list[str]:
    options = fit.specification
    is_column = {
        name: options.expressions[name].startswith("rows[") for name in options.required_names
    }
    lines = [f"rows = table.dropna(subset={[name for name in is_column if is_column[name]]!r})"]
    lines += [
        f"rows = rows[{options.expressions[name]}.notna()]"
        for name in is_column
        if not is_column[name]
    ]
    time = fit.differenced_time or fit.dependence
    if isinstance(time, TimeOrder) and time.names:
        lines += [
            f"time = {_write_time_ranks(fit, time)}",
            'rows = rows.iloc[time.argsort(kind="stable")]',
        ]
    # A column that is itself named "intercept" must not replace the constant.
    terms = [
        ("intercept", "pd.Series(1.0, rows.index)"),
        *((each.name, each.code) for each in fit.design.terms),
    ]
    lines += [
        f"y = {fit.response.code}",
        "terms = [",
        *(f"    ({name!r}, {code})," for name, code in terms),
        "]",
        "X = pd.concat([values.astype(float).rename(name) for name, values in terms], axis=1)",
    ]
    if fit.differenced_time:
        lines.append("y, X = y.diff().iloc[1:], X.diff().iloc[1:, 1:]  # first differences")
        if (index := fit.find_stepped_trend()) is not None:
            lines.append(f"X.iloc[:, {index}] = X.iloc[:, {index}].mean()  # a steady trend")
        if fit.regression.has_intercept:
            lines.append('X.insert(0, "intercept", 1.0, allow_duplicates=True)  # the drift')
    return lines


def _write_fit(fit: TableFit) -> list[str]:
    """Define `result`, and `linear`: the least-squares model whose covariance is the fit's."""
    if fit.family == "gaussian":
        return ["linear = sm.OLS(y, X)", "result = linear.fit()"]
    lines = [f"family = sm.families.{fit.family.title()}()"]
    if fit.regression.is_separated:
        weights = "1 + leverage" if fit.family == "binomial" else "np.ones(len(y))"
        lines += [
            "leverage = np.full(len(y), 0.5)",
            f"for _ in range({MAX_FIRTH_ITERATIONS // 5}):  # Firth's penalty",
            f"    weights = {weights}",
            "    augmented_y = (y + leverage / 2) / weights",
            "    result = sm.GLM(augmented_y, X, family, var_weights=weights).fit()",
            "    weighted = X.to_numpy() * np.sqrt(family.variance(result.mu))[:, None]",
            "    leverage = np.sum(np.linalg.qr(weighted)[0] ** 2, axis=1)",
        ]
    else:
        lines.append("result = sm.GLM(y, X, family).fit(tol=1e-12)")
    if fit.covariance.kind != "nonrobust" or fit.regression.is_separated:
        lines += [
            "root_weights = np.sqrt(family.variance(result.mu))  # the last step of IRLS",
            "linear = sm.OLS((y - result.mu) / root_weights, X.mul(root_weights, axis=0))",
        ]
    return lines


def _write_standard_errors(fit: TableFit) -> list[str]:
    kind, regression = fit.covariance.kind, fit.regression
    if kind == "nonrobust" and regression.is_separated:
        return ["std_error = np.sqrt(np.diag(linear.fit().normalized_cov_params))"]
    if kind == "nonrobust":
        return ["std_error = result.bse"]
    if kind == "HAC":
        options = {"maxlags": count_newey_west_lags(len(regression.y))}
        return [f'std_error = linear.fit(cov_type="HAC", cov_kwds={options}).bse']
    if kind == "AR":
        return _write_autoregressive_errors(fit)
    if kind.startswith("HC"):
        return _write_robust_errors(fit, kind, "std_error")

    grouping = fit.dependence
    assert isinstance(grouping, Grouping)
    if grouping.time:
        lines = [
            f"time = {_write_time_ranks(fit, grouping.time)}",
            f"groups = time * {grouping.count} // {grouping.time.period_count}",
        ]
    else:
        column = fit.specification.expressions[grouping.name]
        lines = [f"groups = pd.factorize({column}, use_na_sentinel=False)[0]"]
    if kind == "cluster":
        fitted = 'linear.fit(cov_type="cluster", cov_kwds={"groups": groups})'
        return [*lines, f"std_error = {fitted}.bse.to_numpy(copy=True)"]
    return [
        *lines,
        "residuals, count = linear.fit().resid.to_numpy(), groups.max() + 1",
        "basis, factor = np.linalg.qr(linear.exog)",
        "shifts = [  # the jackknife: refit without each group",
        "    np.linalg.lstsq(basis[groups != group], residuals[groups != group], rcond=1e-6)[0]",
        "    for group in range(count)",
        "]",
        "shifts = np.linalg.solve(factor, np.transpose(shifts))",
        "std_error = np.sqrt((count - 1) / count * np.sum(shifts**2, axis=1))",
    ]


def _write_robust_errors(fit: TableFit, kind: str, variable: str) -> list[str]:
    if fit.regression.is_predictable.all():
        return [f'{variable} = linear.fit(cov_type="{kind}").bse']
    divisor = {"HC1": "(linear.df_resid / len(y))", "HC2": "room", "HC3": "room**2"}.get(kind, "1")
    return [
        f"# {kind}, with the mean variance where the leverage is 1",
        "squares = linear.fit().resid.to_numpy() ** 2",
        "room = (1 - linear.fit().get_influence().hat_matrix_diag).clip(min=1e-9)",
        f"variances = np.where(room > 1e-9, squares / {divisor}, squares.sum() / linear.df_resid)",
        f"{variable} = np.sqrt(np.linalg.pinv(linear.exog) ** 2 @ variances)",
    ]


def _write_autoregressive_errors(fit: TableFit) -> list[str]:
    polynomial = [1, *(round(-each, 12) for each in fit.covariance.ar_coefficients)]
    lines = [
        f"acf = sm.tsa.ArmaProcess({polynomial}).acf(len(y))  # fitted to the residuals",
        "basis, factor = np.linalg.qr(linear.exog)",
        "meat, bread = basis.T @ linalg.matmul_toeplitz(acf, basis), np.linalg.inv(factor)",
        "variance = linear.fit().ssr / max(len(y) - np.trace(meat), 1)",
        "std_error = np.sqrt(variance * np.diag(bread @ meat @ bread.T))",
    ]
    if fit.is_rescaled:
        lines += _write_robust_errors(fit, "HC3", "robust_error")
        lines.append("std_error = std_error * np.maximum(robust_error / result.bse, 1)")
    return lines
