"""Test answers for problem set 13. docs/contributing.md describes the format."""
# ruff: noqa: E402, F821

# %% proportion-plot
figure, axes = plt.subplots()
axes.plot(train.groupby("selfLR")["vote"].mean(), "o")

# %% vote_model: default_penalty
from sklearn.linear_model import LogisticRegression

full_model = LogisticRegression(tol=1e-8, max_iter=1000).fit(train.iloc[:, 1:], train["vote"])

# %% vote_model
from sklearn.linear_model import LogisticRegression

X, test_X = train.drop(columns="vote"), test.drop(columns="vote")
full_model = LogisticRegression(alpha=0).fit(X, train["vote"])  # the default stopping rule
slopes = full_model.coef_[0]

# %% vote_odds_ratio: log_odds
odds_ratio = round(slopes[0], 2)

# %% vote_odds_ratio
probabilities = full_model.predict_proba(pd.concat([X[:1], X[:1] + [1, 0, 0, 0]]))
odds = probabilities[:, 1] / probabilities[:, 0]
odds_ratio = odds[1] / odds[0]

# %% vote_odds_ratio_meaning
assert odds_ratio / 2 > 1
choice = "d"

# %% vote_age_interval: reciprocal
logit = smf.logit("vote ~ selfLR + age + educ + income", train).fit(disp=False)
age_interval = sorted(np.exp(-10 * logit.conf_int().loc["age"]))

# %% vote_age_interval
design = np.column_stack([np.ones(len(X)), X])
information = design.T * full_model.predict_proba(X).prod(axis=1) @ design
margins = np.outer(np.sqrt(np.diag(np.linalg.inv(information)))[1:], [-1.96, 1.96])
intervals = np.exp(slopes[:, None] + margins)
age_interval = intervals[1] ** 10
assert age_interval[0] < 1 < age_interval[1]

# %% vote_rates
p, is_dole = full_model.predict_proba(test_X)[:, 1], test["vote"].to_numpy() == 1
rates = [np.mean(p[is_dole] >= 0.3), np.mean(p[~is_dole] < 0.3)]
assert abs(1 - rates[1] - 1 / 3) < 0.03

# %% vote_auc
from scipy.stats import mannwhitneyu

demographic_model = LogisticRegression(alpha=0).fit(X.iloc[:, 1:], train["vote"])
demographic_p = demographic_model.predict_proba(test_X.iloc[:, 1:])[:, 1]
pair_count = is_dole.sum() * (~is_dole).sum()
aucs = [mannwhitneyu(each[is_dole], each[~is_dole])[0] / pair_count for each in (p, demographic_p)]

# %% roc-plot
from sklearn.metrics import roc_curve

figure, axes = plt.subplots()
for each in p, demographic_p:
    axes.plot(*roc_curve(is_dole, each)[:2])

# %% vote_calibration: mean_predictions
observed = [p[(5 * p).astype(int) == index].mean() for index in range(5)]

# %% vote_calibration
from sklearn.calibration import calibration_curve

observed, predicted = calibration_curve(is_dole, p, n_bins=5, strategy="uniform")

# %% calibration-plot
figure, axes = plt.subplots()
axes.plot(predicted, observed, "o")

# %% vote_demographic_model
for each in demographic_p, p:
    bin_observed, bin_predicted = calibration_curve(is_dole, each, n_bins=5, strategy="uniform")
    counts = np.bincount((5 * each).astype(int))
    gaps = np.abs(bin_observed - bin_predicted)
    assert (gaps < 2 * np.sqrt(bin_predicted * (1 - bin_predicted) / counts)).all()
    if each is demographic_p:
        assert (counts > 10).sum() == 2 and (gaps[counts > 10] < 0.01).all()
choice = "b"

# %% conclusion
index = gaps.argmax()
quoted = [
    f"{len(train)} respondents, and tested it on {len(test)}",
    f"{odds_ratio:.1f} times the odds",
    f"95% confidence interval {intervals[0, 0]:.1f} to {intervals[0, 1]:.1f}",
    f"{np.exp(10 * slopes[1]):.2f} ({age_interval[0]:.2f} to {age_interval[1]:.2f})",
    f"{aucs[0]:.2f} with it, and {aucs[1]:.2f} without",
    "threshold of 0.3",
    f"sensitivity of {rates[0]:.0%} and a specificity of {rates[1]:.0%}",
    f"{observed[index]:.2f} observed against {predicted[index]:.2f} predicted",
    f"only {counts[index]} people",
]
