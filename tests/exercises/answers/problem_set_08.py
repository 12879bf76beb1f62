"""Test answers for problem set 08. docs/contributing.md describes the format."""
# ruff: noqa: E402, F821

# %% scatter-plot
x, y = states["poverty"].to_numpy(), states["violent"].to_numpy()
figure, axes = plt.subplots()
axes.plot(x, y, "o")
axes.set(xlabel="Poverty (%)", ylabel="Violent crimes per 100,000 people")

# %% crime_standard_error: intercept
standard_error = ru.LinearRegression().fit(x, y).stderr_[0]

# %% crime_standard_error
from scipy import stats

line = stats.linregress(x, y)
standard_error = line.stderr
assert 0.4 < standard_error / line.slope < 0.5

# %% crime_slope_interval: normal_quantile
slope_interval = stats.norm.interval(0.95, line.slope, line.stderr)

# %% crime_slope_interval
slope_interval = stats.t.interval(0.95, 48, line.slope, line.stderr)

# %% crime_p_value: one_sided
p_value = stats.t.sf(line.slope / line.stderr, 48)

# %% crime_p_value
p_value = round(stats.pearsonr(x, y).pvalue, 3)

# %% crime_p_meaning
choice = "d"

# %% crime_state_interval: confidence_interval
state_interval = ru.LinearRegression().fit(x, y).interval([18], "mean")

# %% crime_state_interval
model = ru.LinearRegression().fit(x, y)
state_interval = np.ravel(model.interval([18], "new"))
assert 0.9 < np.ptp(state_interval) / np.ptp(y) < 1.15

# %% band-plot
grid = np.linspace(x.min(), x.max())
figure, axes = plt.subplots()
for kind in "new", "mean":
    axes.fill_between(grid, *model.interval(grid, kind), alpha=0.3)

# %% crime_bootstrap_interval: unpaired
rng = np.random.default_rng(7)
slopes = np.polyfit(x, y[rng.integers(50, size=(50, 5000))], 1)[0]
bootstrap_interval = np.quantile(slopes, [0.025, 0.975])

# %% crime_bootstrap_interval
intervals = []
for seed in range(1, 21):
    rows = np.random.default_rng(seed).choice(50, size=(5000, 50))
    deviations = x[rows] - x[rows].mean(axis=1, keepdims=True)
    slopes = np.sum(deviations * y[rows], axis=1) / np.sum(deviations**2, axis=1)
    intervals.append(np.percentile(slopes, [2.5, 97.5]))
    assert ru.check_answer("crime_bootstrap_interval", intervals[-1]).status == "passed", seed
bootstrap_interval = np.mean(intervals, axis=0)

# %% crime_bootstrap_assumption
choice = "b"

# %% crime_adjusted_interval
adjusted = ru.LinearRegression().fit(states[["poverty", "urban", "hs_grad"]], y)
adjusted_interval = stats.t.interval(0.95, 46, adjusted.beta_[1], adjusted.stderr_[1])
assert states["poverty"].corr(states["hs_grad"]) < -0.7

# %% crime_adjusted_meaning
assert adjusted_interval[0] < 0 < line.slope < adjusted_interval[1]
choice = "a"

# %% conclusion
quoted = [
    f"{len(states)} states in 2009",
    f"{line.slope:.0f} more violent crimes per 100,000",
    "95% confidence interval {:.1f} to {:.1f}".format(*slope_interval),
    f"p = {p_value}",
    "about {:.0f} to {:.0f}".format(*bootstrap_interval),
    "18%, the prediction interval runs from {:.0f} to {:.0f}".format(*state_interval.round(-1)),
    f"−{-adjusted_interval[0]:.0f} to {adjusted_interval[1]:.0f}",
]
