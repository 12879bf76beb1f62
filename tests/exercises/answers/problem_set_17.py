"""Test answers for problem set 17. docs/contributing.md describes the format."""
# ruff: noqa: E402, F821

# %% nile-plot
from scipy import stats
from statsmodels.graphics.tsaplots import plot_acf

years, volumes = nile["year"].to_numpy(), nile["volume"].to_numpy()
line = sm.OLS(volumes, sm.add_constant(years)).fit()
figure, (left, right) = plt.subplots(1, 2)
left.plot(years, volumes, years, line.fittedvalues)
plot_acf(line.resid, ax=right)

# %% nile_break_year: last_year_of_old_level
break_year = max(range(1881, 1962), key=lambda year: np.corrcoef(years > year, volumes)[0, 1] ** 2)

# %% nile_break_year
candidates = np.arange(1881, 1962)
dummies = stats.zscore((years >= candidates[:, None]).astype(float), axis=1)
correlations = abs(dummies @ stats.zscore(volumes)) / 100
break_year = candidates[correlations.argmax()]

# %% nile_trend_interval: break_omitted
interval = line.conf_int()[1]

# %% nile_trend_interval
is_after = years >= break_year
both = sm.OLS(volumes, np.column_stack([np.ones(100), years - 1920, is_after])).fit()
interval = both.conf_int()[1]
assert abs(sm.tsa.acf(both.resid)[1:11]).max() < 1.96 / np.sqrt(100)

# %% nile_conclusion
assert interval[0] < 0 < both.params[1] and both.conf_int()[2, 1] < 0
choice = "b"

# %% nile_break_p_value
null_series = stats.zscore(np.random.default_rng(0).normal(size=(100, 4000)))
null_maxima = abs(dummies @ null_series).max(axis=0) / 100
null_t = null_maxima * np.sqrt(98 / (1 - null_maxima**2))
assert round(5 * np.mean(null_t > stats.t.ppf(0.975, 98))) == 2
assert correlations.max() > null_maxima.max()
choice = "d"

# %% nino_autocorrelation: not_in_time_order
melted = elnino.melt("YEAR")
autocorrelation = sm.tsa.acf(smf.ols("value ~ YEAR + variable", melted).fit().resid)[1]

# %% nino_autocorrelation: unstable_sort
melted = elnino.melt("YEAR").sort_values("YEAR")
autocorrelation = sm.tsa.acf(smf.ols("value ~ YEAR + variable", melted).fit().resid)[1]

# %% nino_autocorrelation: season_omitted
autocorrelation = elnino.set_index("YEAR").stack().autocorr()

# %% nino_autocorrelation
temperatures = elnino.drop(columns="YEAR").to_numpy()
decades = np.arange(732) / 120
design = np.column_stack([decades, np.tile(np.eye(12), (61, 1))])
monthly = sm.OLS(temperatures.ravel(), design).fit()
autocorrelation = pd.Series(monthly.resid).autocorr()

# %% nino-plot
figure, (left, right) = plt.subplots(1, 2)
left.plot(1950 + 10 * decades, monthly.resid)
plot_acf(monthly.resid, ax=right, lags=36)

# %% nino_hac_interval: classical
hac_interval = monthly.conf_int()[0]

# %% nino_hac_interval
scores = np.linalg.pinv(design)[0] * monthly.resid
standard_error = np.linalg.norm(np.convolve(scores, np.ones(25))) / 5
hac_interval = monthly.params[0] + 1.96 * standard_error * np.array([-1, 1])
assert round(standard_error / monthly.bse[0], 1) == 2.5

# %% nino_yearly_interval: year_column_averaged
table = elnino.assign(mean=elnino.mean(axis=1))
yearly_interval = 10 * smf.ols("mean ~ YEAR", table).fit().conf_int().loc["YEAR"]

# %% nino_yearly_interval
yearly = stats.linregress(elnino["YEAR"], temperatures.mean(axis=1))
yearly_interval = 10 * np.array(stats.t.interval(0.95, 59, yearly.slope, yearly.stderr))
yearly_acf = sm.tsa.acf(temperatures.mean(axis=1) - yearly.slope * elnino["YEAR"])
assert abs(yearly_acf[1]) < 0.05 and yearly_acf[2] < -1.96 / np.sqrt(61)

# %% nino_interval_choice
assert np.isclose(10 * yearly.slope, monthly.params[0])
assert 24 < 732 * (1 - autocorrelation) / (1 + autocorrelation) < 60
choice = "a"

# %% conclusion
before, after = volumes[~is_after].mean(), volumes[is_after].mean()
drop_interval = stats.ttest_ind(volumes[~is_after], volumes[is_after]).confidence_interval()
quoted = [
    f"{before:,.0f} units before {break_year} to {after:.0f}",
    f"drop of {1 - after / before:.0%}, or {before - after:.0f} units",
    "95% interval {:.0f} to {:.0f}".format(*drop_interval),
    f"{both.params[1]:+.2f} units a year",
    f"95% interval −{-interval[0]:.2f} to {interval[1]:+.2f}",
    f"lag-1 autocorrelation falls from {sm.tsa.acf(line.resid)[1]:.2f}",
    f"to {sm.tsa.acf(both.resid)[1]:.2f}, which",
    f"From {elnino['YEAR'].min():.0f} to {elnino['YEAR'].max():.0f}",
    f"{monthly.params[0]:.2f} °C a decade",
    f"{sm.tsa.acf(monthly.resid)[1]:.2f} at one month",
    "classical interval, {:.2f} to {:.2f}".format(*monthly.conf_int()[0]),
    "24 lags gives {:.2f} to {:.2f}".format(*hac_interval),
    "yearly means give {:.2f} to {:.2f}".format(*yearly_interval),
]
