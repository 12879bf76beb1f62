"""Test answers for problem set 12. docs/contributing.md describes the format."""
# ruff: noqa: E402, F821

# %% rand_condition_numbers: design_matrix
tables = predictors, (predictors - predictors.mean()) / predictors.std()
condition_numbers = [np.linalg.cond(table.assign(ones=1.0)) for table in tables]

# %% rand_condition_numbers
standardized = (predictors - predictors.mean()) / predictors.std()
tables = predictors, standardized
condition_numbers = [np.linalg.cond(table.assign(ones=1.0)) ** 2 for table in tables]

# %% rand_excess_errors
options = {"penalty": None, "tol": None, "max_iter": 20, "random_state": 0}
fits = [SGDRegressor(**options).fit(table, visits) for table in tables]
exact = ru.LinearRegression().fit(standardized, visits)
# The least-squares residuals are orthogonal to any difference between fitted values.
excess_errors = [
    np.mean((fit.predict(table) - exact.predict(standardized)) ** 2)
    for fit, table in zip(fits, tables, strict=True)
]
assert 8 < excess_errors[0] / excess_errors[1] < 12

# %% rand_slope_difference
difference = np.linalg.norm(fits[1].coef_ - exact.coef_, np.inf)

# %% rand_remedy
changes = {
    "a": {"learning_rate": "constant"},
    "b": {"power_t": 0.5},
    "c": {"eta0": 0.1},
    "d": {"random_state": 1},
}
differences = {
    option: np.abs(
        SGDRegressor(**options | change).fit(standardized, visits).coef_ - exact.coef_
    ).max()
    for option, change in changes.items()
}
(choice,) = (option for option, value in differences.items() if value < difference / 10)
assert min(differences["a"], differences["c"]) > difference

# %% quartic_log_condition_numbers
designs = [np.polynomial.polynomial.polyvander(x, 4) for x in (time, time - time.mean())]
singular_values = [np.linalg.svdvals(X / np.sqrt((X**2).sum(axis=0))) for X in designs]
log_condition_numbers = [np.log10(values[0] / values[-1]) for values in singular_values]

# %% quartic_rank
rank = np.linalg.matrix_rank(designs[0])

# %% quartic_rmse: rank_deficient
rmse = np.std(unemployment - designs[0] @ np.linalg.lstsq(designs[0], unemployment)[0])

# %% quartic_rmse
quartic = ru.PolynomialRegression(4).fit(time, unemployment)
rmse = np.std(unemployment - quartic.predict(time))

# %% quartic-plot
deficient_fit = designs[0] @ np.linalg.lstsq(designs[0], unemployment)[0]
figure, axes = plt.subplots()
axes.plot(time, unemployment, ".", time, deficient_fit, "--", time, quartic.predict(time))

# %% quartic_forecast
forecast = quartic.predict([2020])[0]
Q, R = np.linalg.qr(designs[1])
qr_forecast = np.polyval(np.linalg.solve(R, Q.T @ unemployment)[::-1], 2020 - time.mean())
assert abs(qr_forecast / forecast - 1) < 1e-10 and forecast > 2 * unemployment.max()
choice = "c"

# %% conclusion
min_error = np.mean((visits - exact.predict(standardized)) ** 2)
quoted = [
    f"about {round(condition_numbers[0], -3):,.0f} to {condition_numbers[1]:.1f}",
    f"20 epochs from {excess_errors[0]:.2f} to {excess_errors[1]:.3f}",
    f"minimum of {min_error:.1f}",
    f"still {difference:.2f} visits",
    f"to {differences['b']:.3f}",
    f"log₁₀ κ = {log_condition_numbers[0]:.1f}",
    f"rank {rank} of 5",
    f"RMSE of {np.std(unemployment - deficient_fit):.2f}",
    f"to {log_condition_numbers[1]:.1f} and",
    f"RMSE of {rmse:.2f}",
    f"{forecast:.0f}% unemployment for 2020",
]
