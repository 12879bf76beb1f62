"""Test answers for problem set 02. docs/contributing.md describes the format."""
# ruff: noqa: E402, F821

# %% co2_year_count: nothing_dropped
year_count = len(yearly["weeks"] >= 45)

# %% co2_year_count
complete = yearly.query("weeks > 44")
year_count = complete.shape[0]
assert set(yearly["year"]) - set(complete["year"]) == {1958, 1964}
assert set(range(1, 13)) - set(weekly.loc["1964"].dropna().index.month) == {2, 3, 4}

# %% residual-plot
x, y = complete["year"].to_numpy() - 1980, complete["ppm"].to_numpy()
fitted = ru.LinearRegression().fit(x, y).predict(x)
figure, (left, right) = plt.subplots(1, 2)
left.plot(x, y, "o", x, fitted)
right.plot(x, y - fitted, "o")

# %% co2_residual_pattern
residuals = y - fitted
assert residuals[:4].min() > 2 and residuals[-4:].min() > 2 and residuals[abs(x) < 6].max() < 0
choice = "b"

# %% co2_quadratic: highest_first
beta = np.polyfit(x, y, 2)

# %% co2_quadratic: calendar_years
beta = ru.PolynomialRegression(2).fit(complete["year"], y)

# %% co2_quadratic
beta = np.linalg.lstsq(np.column_stack([x**0, x, x**2]), y)[0]
assert beta[2] > 0


# %% co2_training_rmse
def compute_rmse(fit, rows):
    return np.linalg.norm(y[rows] - fit(x[rows])) / np.sqrt(rows.sum())


def fit_degrees(rows):
    return [np.polynomial.Polynomial.fit(x[rows], y[rows], degree) for degree in range(1, 6)]


is_training = x <= 10
fits = fit_degrees(is_training)
training_rmse = [compute_rmse(fit, is_training) for fit in fits]

# %% co2_test_rmse: fitted_to_test_set
test_rmse = [compute_rmse(fit, ~is_training) for fit in fit_degrees(~is_training)]

# %% co2_test_rmse
test_rmse = [compute_rmse(fit, ~is_training) for fit in fits]
assert np.all(np.divide(test_rmse, training_rmse) > 2)

# %% co2_degree: index
chosen_degree = np.argmin(test_rmse)

# %% co2_degree: smallest_gap
chosen_degree = 1

# %% co2_degree: second_lowest_test_error
chosen_degree = 4

# %% co2_degree
chosen_degree = 1 + test_rmse.index(min(test_rmse))
best_indices = {
    np.argmin([compute_rmse(fit, x > last) for fit in fit_degrees(x <= last)]) for last in range(15)
}
assert len(best_indices) > 1  # the choice depends on the split

# %% co2_forecast: training_set_only
forecasts = [fit(70) for fit in fits[1:4]]

# %% co2_forecast
models = [ru.PolynomialRegression(degree).fit(x + 1980, y) for degree in (2, 3, 4)]
forecasts = [model.predict([2050])[0] for model in models]

# %% forecast-plot
years = np.arange(1959, 2051)
curves = np.array([model.predict(years) for model in models])
figure, axes = plt.subplots()
axes.plot(x + 1980, y, "o", years, curves.T)

# %% co2_forecast_meaning
assert ru.PolynomialRegression(5).fit(x, y).predict([70])[0] > 2 * max(forecasts)
assert round(models[1].predict([2020])[0]) == 394
choice = "d"

# %% conclusion
assert chosen_degree == 3 and round(test_rmse[2] / training_rmse[2]) == 9
quoted = [
    f"{y[0]:.0f} ppm in {x[0] + 1980} to {y[-1]:.0f} ppm in {x[-1] + 1980}",
    "degrees 1 to 5, fitted to the years up to 1990",
    f"1991 to 2001 best, with an RMSE of {test_rmse[2]:.1f} ppm",
    f"training RMSE of {training_rmse[2]:.2f} ppm",
    f"all {year_count} years, degrees 2, 3 and 4",
    f"within about {np.ptp(curves[:, years <= 2001], axis=0).max():.0f} ppm",
    "forecast {:.0f}, {:.0f} and {:.0f} ppm for 2050".format(*forecasts),
    f"turns down after {years[curves[1].argmax()]}",
    "forecast for 2050",
]
