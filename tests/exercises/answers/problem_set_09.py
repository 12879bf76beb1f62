"""Test answers for problem set 09. docs/contributing.md describes the format."""
# ruff: noqa: E402, F821

# %% influence-plot
x, y = households["income"].to_numpy(), households["foodexp"].to_numpy()
fit = sm.OLS(y, sm.add_constant(x)).fit()
influence = fit.get_influence().summary_frame()
figure, axes = plt.subplots()
axes.plot(influence["hat_diag"], influence["student_resid"], "o")
axes.set(xlabel="Leverage", ylabel="Studentized residual")

# %% engel_studentized_residual: standardized
studentized_residual = influence.nlargest(1, "cooks_d")["standard_resid"]

# %% engel_studentized_residual
# A studentized residual is the t statistic of a dummy variable for its row.
is_influential = np.arange(len(x)) == influence["cooks_d"].idxmax()
dummy_model = ru.LinearRegression().fit(np.column_stack([x, is_influential]), y)
studentized_residual = dummy_model.beta_[2] / dummy_model.stderr_[2]

# %% engel_reduced_slope
reduced_slope = dummy_model.beta_[1]
slope_change = reduced_slope - fit.params[1]
assert 4 < slope_change / fit.bse[1] < 4.5 and 0.9 < slope_change / fit.HC3_se[1] < 1
assert slope_change > fit.params[1] / 10

# %% engel_influence_action
assert x[is_influential] == x.max() and 0 < y[is_influential] < x.max()
choice = "c"

# %% engel_weighted_slope: inverse_standard_deviation
weighted_slope = sm.WLS(y, sm.add_constant(x), weights=1 / x).fit().params[1]

# %% engel_weighted_slope
weighted_slope = np.polyfit(1 / x, y / x, 1)[1]  # dividing by x makes the slope an intercept
reduced_weighted_slope = np.polyfit(1 / x[~is_influential], (y / x)[~is_influential], 1)[1]
assert 0 < reduced_weighted_slope - reduced_slope < (weighted_slope - fit.params[1]) / 2

# %% engel_log_linear_percentage: no_compounding
percentage = 100 * 500 * np.polyfit(x, np.log(y), 1)[0]

# %% engel_log_linear_percentage
log_linear = ru.LinearRegression().fit(x, np.log(y))
poorer, richer = np.exp(log_linear.predict([700, 1200]))
percentage = round(100 * (richer - poorer) / poorer, 1)

# %% residual-plot
residuals = np.log(y) - log_linear.predict(x)
figure, axes = plt.subplots()
axes.plot(log_linear.predict(x), residuals, "o")

# %% engel_log_linear_residuals
assert np.mean(residuals[x < 500] < 0) > 0.9
assert residuals[(x > 800) & (x < 1500)].mean() > 0 > residuals[(x > 2000) & ~is_influential].mean()
choice = "b"

# %% engel_budget_interval: in_logs
budget_interval = ru.LinearRegression().fit(np.log(x), np.log(y)).interval(np.log([500]), "new")

# %% engel_budget_interval
log_log = ru.LinearRegression().fit(np.log(x), np.log(y))
budget_interval = np.exp(log_log.interval(np.log([500]), "new")).ravel()
line_interval = np.ravel(ru.LinearRegression().fit(x, y).interval([500], "new"))
assert np.ptp(line_interval) > 2 * np.ptp(budget_interval) and line_interval[1] > 500

# %% engel_share_interval: classical
share_interval = sm.OLS(100 * y / x, sm.add_constant(np.log2(x))).fit().conf_int()[1]

# %% engel_share_interval
from scipy import stats

share_fit = sm.OLS(100 * y / x, sm.add_constant(np.log2(x))).fit()
share_interval = stats.t.interval(0.95, len(x) - 2, share_fit.params[1], share_fit.HC3_se[1])

# %% share-plot
figure, axes = plt.subplots()
axes.plot(share_fit.fittedvalues, share_fit.resid, "o")

# %% conclusion
largest_distance = share_fit.get_influence().cooks_distance[0].max()
quoted = [
    f"{len(x)} households",
    f"from {fit.params[1]:.2f} to {reduced_slope:.2f}",
    f"500 francs spent a median of about {np.exp(log_log.predict(np.log([500]))[0]):.0f} francs",
    "95% prediction interval for one household, {:.0f} to {:.0f}".format(*budget_interval),
    f"{-share_fit.params[1]:.1f} percentage points less",
    f"95% confidence interval {-share_interval[1]:.1f} to {-share_interval[0]:.1f}, with HC3",
    f"above {np.ceil(100 * largest_distance) / 100}",
]
