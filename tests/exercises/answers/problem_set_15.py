"""Test answers for problem set 15. docs/contributing.md describes the format."""
# ruff: noqa: E402, F821

# %% means-plot
levels = survey.groupby("educ")["selfLR"].agg(["mean", "sem", "count"])
figure, axes = plt.subplots()
axes.errorbar(levels.index, levels["mean"], 2 * levels["sem"], fmt="o")
axes.set(xlabel="Level of education", ylabel="Mean self-placement")

# %% education_one_way_f: education_as_number
one_way_f = smf.ols("selfLR ~ educ", data=survey).fit().fvalue

# %% education_one_way_f
from scipy import stats

one_way_f = stats.f_oneway(*(group for _, group in survey.groupby("educ")["selfLR"])).statistic

# %% education_adjusted_f: sequential
from statsmodels.stats.anova import anova_lm

table = anova_lm(smf.ols("selfLR ~ age + income + C(educ)", data=survey).fit())
adjusted_f = table.loc["C(educ)", "F"]

# %% education_adjusted_f
for column in "age", "income":  # the notebook says that the levels differ in both
    assert stats.f_oneway(*(group for _, group in survey.groupby("educ")[column])).pvalue < 0.001
y = survey["selfLR"].to_numpy()
X_reduced = np.column_stack([np.ones(len(y)), survey[["age", "income"]]])
X_full = np.column_stack([X_reduced, *(survey["educ"] == level for level in (1, 2, 4, 5, 6, 7))])
beta, (rss_full,), rank, _ = np.linalg.lstsq(X_full, y)
q, residual_df = rank - X_reduced.shape[1], len(y) - rank
covariance = rss_full / residual_df * np.linalg.inv(X_full.T @ X_full)
adjusted_f = beta[-q:] @ np.linalg.solve(covariance[-q:, -q:], beta[-q:]) / q
p_value = stats.f.sf(adjusted_f, q, residual_df)

# %% education_degrees_of_freedom: counts_every_level
degrees_of_freedom = len(levels), residual_df

# %% education_degrees_of_freedom
degrees_of_freedom = q, residual_df

# %% education_t_tests
fit = smf.ols("selfLR ~ age + income + C(educ)", data=survey).fit()
assert fit.pvalues.filter(like="educ").min() > 0.1 and p_value < 0.01
assert levels["count"].idxmin() == levels["sem"].idxmax() == 1
choice = "d"

# %% education_contrast: against_level_1
interval = fit.conf_int().filter(like="7", axis=0)

# %% education_contrast
interval = beta[-1] + np.array([-1.96, 1.96]) * np.sqrt(covariance[-1, -1])
assert np.ptp(interval) < 0.5 * np.ptp(fit.conf_int().filter(like="educ", axis=0), axis=1).min()

# %% education_trend_p_value: slope_test
trend_p_value = smf.ols("selfLR ~ age + income + educ", data=survey).fit().pvalues["educ"]

# %% education_trend_p_value
(rss_trend,) = np.linalg.lstsq(np.column_stack([X_reduced, survey["educ"]]), y)[1]
trend_p_value = stats.f.sf((rss_trend / rss_full - 1) * residual_df / (q - 1), q - 1, residual_df)

# %% education_power
(signal,) = np.linalg.lstsq(X_reduced, 0.4 * X_full[:, -1])[1]
power = stats.ncf.sf(stats.f.isf(0.05, q, residual_df), q, residual_df, signal / 1.4**2)
assert power < 0.7

# %% education_adjust_for_vote
with_vote = smf.ols("selfLR ~ age + income + C(educ) + vote", data=survey).fit()
assert with_vote.rsquared > fit.rsquared + 0.25
choice = "b"

# %% conclusion
assert interval[1] < 0
quoted = [
    f"{len(survey)} respondents in 1996",
    f"F({q}, {residual_df}) = {adjusted_f:.2f}, p = {p_value:.3f}",
    f"{-beta[-1]:.2f} points further to the liberal side",
    f"95% confidence interval {-interval[1]:.2f} to {-interval[0]:.2f}",
    f"only {levels['count'][1]} respondents",
    f"(p = {trend_p_value:.2f})",
    f"{fit.rsquared:.0%} of the variance",
]
