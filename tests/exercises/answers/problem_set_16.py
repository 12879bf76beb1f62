"""Test answers for problem set 16. docs/contributing.md describes the format."""
# ruff: noqa: E402, F821

# %% visits_rates: rows_selected_by_age
totals = person_years[person_years["xage"] >= 18].groupby("health")[["mdvis", "time"]].sum()
rates = totals["mdvis"] / totals["time"]

# %% visits_rates
adults = person_years.pivot_table(
    index=["zper", "health", "female"], aggfunc={"xage": "min", "mdvis": "sum", "time": "sum"}
).reset_index()
assert adults["zper"].is_unique
adults = adults[adults["xage"] >= 18]
ratings = ["excellent", "good", "fair", "poor"]
y, years = adults["mdvis"], adults["time"]
is_rated = np.array([adults["health"] == rating for rating in ratings], dtype=float)
rates = is_rated @ y / (is_rated @ years)

# %% rate-plot
groups = adults.groupby([pd.cut(adults["xage"], [18, 30, 40, 50, 65], right=False), "female"])
age_rates = (groups["mdvis"].sum() / groups["time"].sum()).unstack()
age_rates.plot(marker="o", xlabel="Age at entry (years)", ylabel="Visits a year")
assert (age_rates.diff().dropna() > 0).all(axis=None) and (age_rates[1] > age_rates[0]).all()

# %% visits_rate_ratio: exposure_ignored
fit = smf.poisson("mdvis ~ health + female + xage", adults).fit(disp=False)
rate_ratio = np.exp(fit.params["health[T.poor]"])

# %% visits_rate_ratio
from sklearn.linear_model import PoissonRegressor

X = np.column_stack([*is_rated, adults["female"], adults["xage"]])
X[:, 0] = 1  # the intercept replaces the reference level
model = PoissonRegressor(alpha=0, solver="newton-cholesky", fit_intercept=False, tol=1e-10)
rate_ratio = np.exp(model.fit(X, y / years, sample_weight=years).coef_[3])

# %% visits_dispersion
mu = years.to_numpy() * model.predict(X)
dispersion = np.sum((y - mu) ** 2 / mu) / (len(y) - X.shape[1])

# %% visits_interval: poisson_interval
fit = sm.Poisson(y.to_numpy(), X, exposure=years).fit(disp=False)
interval = np.exp(fit.conf_int()[3])

# %% visits_interval
inverse = np.linalg.inv(X.T * mu @ X)
standard_error = np.linalg.norm(X @ inverse[3] * (y - mu))
interval = rate_ratio * np.exp(np.array([-1.96, 1.96]) * standard_error)
assert round(standard_error / np.sqrt(inverse[3, 3])) == 5

# %% visits_ratio_meaning
choice = "b"

# %% visits_zero_probability: poisson_family
probability = np.exp(-3 * model.predict([[1, 1, 0, 0, 1, 40]]))

# %% visits_zero_probability
full = sm.NegativeBinomialP(y, X, exposure=years).fit(method="newton", disp=False)
assert abs(full.params.iloc[-1] - 1) < 0.005
assert full.aic < sm.Poisson(y, X, exposure=years).fit(disp=False).aic - 1000
probability = full.get_distribution(np.array([[1, 1, 0, 0, 1, 40]]), exposure=3).pmf(0)

# %% visits_health_test
reduced = sm.NegativeBinomialP(y, X[:, [0, 4, 5]], exposure=years).fit(method="newton", disp=False)
statistic = reduced.aic - full.aic + 2 * 3

# %% visits_admission_ratio: response_reversed
rows = person_years.query("year == 1 and xage >= 18").eval("admitted = totadm > 0")
fit = smf.glm("admitted ~ health + female + xage", rows, family=sm.families.Binomial()).fit()
admission_ratio = np.exp(fit.params["health[T.poor]"])

# %% visits_admission_ratio
rows = person_years[(person_years["year"] == 1) & (person_years["xage"] >= 18)]
design = sm.add_constant(rows[["hlthg", "hlthf", "hlthp", "female", "xage"]])
logit = sm.Logit(rows["totadm"].clip(upper=1), design).fit(disp=False)
admission_ratio = np.exp(logit.params["hlthp"])

# %% visits_admission_meaning
choice = "d"

# %% conclusion
from scipy import stats

assert stats.chi2.sf(statistic, 3) < 1e-6
low, high = np.exp(logit.conf_int().loc["hlthp"])
quoted = [
    f"{len(adults):,} adults",
    f"from {rates[0]:.1f} a year",
    f"to {rates[3]:.1f} in poor",
    f"{rate_ratio:.2f} times",
    f"95% confidence interval {interval[0]:.2f} to {interval[1]:.2f}",
    f"dispersion {dispersion:.0f}",
    f"statistic {statistic:.0f} on 3 degrees of freedom, p < 0.001",
    f"{admission_ratio:.1f} times as high ({low:.1f} to {high:.1f})",
    f"Only {is_rated[3].sum():.0f} adults",
]
