"""Test answers for problem set 01. docs/contributing.md describes the format."""
# ruff: noqa: E402, F821

# %% penguin_count: any_column
count = len(penguins.dropna())

# %% penguin_count
measured = penguins[penguins["flipper_length_mm"].notna() & penguins["body_mass_g"].notna()]
count = measured.shape[0]
assert penguins.drop(measured.index)[["flipper_length_mm", "body_mass_g"]].isna().all(axis=None)

# %% scatter-plot
x, y = measured["flipper_length_mm"], measured["body_mass_g"]
figure, axes = plt.subplots()
axes.plot(x, y, "o")
axes.set(xlabel="Flipper length (mm)", ylabel="Body mass (g)")

# %% penguin_correlation: whole_matrix
r = np.corrcoef(x, y)

# %% penguin_correlation
u, v = x - x.mean(), y - y.mean()
r = round((u * v).sum() / np.sqrt((u**2).sum() * (v**2).sum()), 3)

# %% penguin_line: swapped
beta = ru.LinearRegression().fit(y, x)

# %% penguin_line: no_intercept
beta = ru.LinearRegression(fit_intercept=False).fit(x, y)

# %% penguin_line
model = ru.LinearRegression().fit(x, y)
beta = model.beta_

# %% line-plot
ends = np.array([x.min(), x.max()])
figure, axes = plt.subplots()
axes.plot(x, y, "o")
axes.plot(ends, model.predict(ends))

# %% penguin_slope_meaning
choice = "C"

# %% penguin_prediction
mass = model.predict([210])

# %% penguin_chick
assert model.predict([100])[0] < 0 and x.min() > 150
choice = "(a)"

# %% penguin_test_rmse: fitted_to_all_rows
rmse = np.sqrt(((y - model.predict(x))[measured["year"] == 2009] ** 2).mean())

# %% penguin_test_rmse
is_test = measured["year"] == 2009
residuals = y[is_test] - ru.LinearRegression().fit(x[~is_test], y[~is_test]).predict(x[is_test])
rmse = np.linalg.norm(residuals) / np.sqrt(is_test.sum())

# %% penguin_baseline_rmse: test_mean
baseline_rmse = np.sqrt(((y[is_test] - y[is_test].mean()) ** 2).mean())

# %% penguin_baseline_rmse
baseline_rmse = np.hypot(y[is_test].std(ddof=0), y[is_test].mean() - y[~is_test].mean())

# %% conclusion
assert 0.45 < rmse / baseline_rmse < 0.55
quoted = [
    f"{count} adult",
    f"r = {r:.2f}",
    f"1 mm longer are about {beta[1]:.0f} g",
    f"210 mm flipper is predicted to weigh about {round(mass[0], -1):,.0f} g",
    "2007 and 2008",
    f"{is_test.sum()} penguins of 2009",
    f"RMSE of {rmse:.0f} g",
    f"against {baseline_rmse:.0f} g",
    f"{x.min():.0f} to {x.max():.0f} mm",
]
