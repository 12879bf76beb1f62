"""Test answers for problem set 05. docs/contributing.md describes the format."""
# ruff: noqa: E402, F821

# %% scatter-plots
figure, panels = plt.subplots(1, 3, figsize=(11, 4), sharey=True)
for axes, name in zip(panels, predictors, strict=True):
    axes.plot(plant[name], y, "o")

# %% stack_coefficients: no_intercept
beta = sm.OLS(y, plant[predictors]).fit().params.to_numpy()

# %% stack_coefficients
model = ru.LinearRegression().fit(plant[predictors], y)
beta, X = model.beta_, sm.add_constant(plant[predictors]).to_numpy()

# %% stack_rss: cost
rss = ru.cost(beta, plant[predictors], y)

# %% stack_rss
fitted = model.predict(plant)
residuals = y - fitted
rss = y @ y - fitted @ fitted

# %% stack_orthogonality
assert np.abs(X.T @ residuals).max() < 1e-8
choice = "c"

# %% residual-plot
figure, axes = plt.subplots()
axes.plot(fitted, residuals, "o")

# %% stack_r_squared
r_squared = np.corrcoef(fitted, y)[0, 1] ** 2

# %% stack_standard_error: intercept
standard_error = 11.896

# %% stack_standard_error: air_flow
standard_error = 0.135

# %% stack_standard_error
standard_error = model.stderr_[2]
result = sm.OLS(y, X).fit()
np.testing.assert_allclose(result.params, beta, rtol=1e-9)

# %% stack_acid_interval
low, high = result.conf_int()[3]
assert low < beta[3] < 0 < high
choice = "a"

# %% stack_prediction: recorded_units
percentage = model.predict([[60, 20, 85]])

# %% stack_prediction
assert (X[:, 1:].min(axis=0) < [60, 20, 85]).all() and (X[:, 1:].max(axis=0) > [60, 20, 85]).all()
percentage = model.predict([[60, 20, 85]])[0] / 10

# %% stack_collinear_column
extended = np.column_stack([X, 50 + plant["ACIDCONC"] / 10])
extended_beta, _, rank, _ = np.linalg.lstsq(extended, y)
assert rank == 4 and np.allclose(extended @ extended_beta, fitted)
choice = "d"

# %% conclusion
assert np.abs(residuals).argmax() == len(y) - 1 and (result.conf_int()[1:3] > 0).all()
quoted = [
    f"{len(y)} days",
    f"R² = {r_squared:.2f}",
    f"{beta[1]:.2f} higher for each unit of air flow",
    f"{beta[2]:.2f} higher for each degree",
    f"standard error {standard_error:.2f}",
    f"−{-low:.2f} to {high:.2f}",
    "air flow 60, water temperature 20 and acid concentration 85",
    f"{percentage:.1f}% of",
    f"residual of −{-residuals[-1]:.1f}",
]
