"""Test answers for problem set 04. docs/contributing.md describes the format."""
# ruff: noqa: E402, F821

# %% scatter-plot
figure, axes = plt.subplots()
axes.plot(x, y, "o")
axes.set(xlabel="Income (francs)", ylabel="Food expenditure (francs)")

# %% engel_gradient: not_averaged
gradient = [-y.sum(), -x @ y]

# %% engel_gradient
gradient = [(ru.cost(h, x, y) - ru.cost(-h, x, y)) / 2 for h in np.eye(2)]
assert gradient[1] / gradient[0] > 1000

# %% engel_stability_limit
X = np.vander(x, 2, increasing=True)
limit = 2 * len(x) / np.linalg.norm(X, 2) ** 2

# %% engel_raw_descent: least_squares
raw_beta = ru.GradientDescent().fit(x, y)

# %% engel_raw_descent
path = ru.descent_path(x, y, learning_rate=1e-6, steps=1000)
raw_beta = path[-1]

# %% history-plot
history = [ru.cost(beta, x, y) for beta in path]
figure, axes = plt.subplots()
axes.plot(history)
assert history[10] - history[-1] < 1e-4 * history[0]

# %% engel_convergence
assert 9 < ru.descent_path(x, y, 1e-6, 10_000)[-1, 0] / raw_beta[0] < 11
assert 1e-6 < limit < 1e-5 and np.linalg.cond(X) ** 2 > 5e6
choice = "b"

# %% engel_standardized_descent: standardized_response
gamma = ru.descent_path((x - x.mean()) / x.std(), (y - y.mean()) / y.std(), 0.5, 30)[-1]

# %% engel_standardized_descent: not_centred
gamma = ru.descent_path(x / x.std(), y, 0.5, 30)[-1]
assert ru.cost(gamma, x / x.std(), y) > 1e6 * history[0]

# %% engel_standardized_descent
income_std = households["income"].std()  # pandas divides by n - 1
gamma = ru.descent_path((x - x.mean()) / income_std, y, 0.5, 30)[-1]

# %% engel_standardized_slope
choice = "d"

# %% engel_converted_line: added_the_shift
beta = [gamma[0] + gamma[1] / income_std * x.mean(), gamma[1] / income_std]

# %% engel_converted_line
beta = np.linalg.lstsq(X, y)[0]

# %% engel_fitted_shares: unconverged
shares = raw_beta[0] / np.array([500, 2000]) + raw_beta[1]

# %% engel_fitted_shares
shares = [round(beta[0] / income + beta[1], 3) for income in (500, 2000)]

# %% conclusion
is_retained = x < x.max()
refit = ru.LinearRegression().fit(x[is_retained], y[is_retained])
raw_shares = {f"{raw_beta[0] / income + raw_beta[1]:.0%}" for income in (500, 2000)}
(raw_share,) = raw_shares
quoted = [
    f"{len(x)} households",
    f"100 francs more income spend about {100 * beta[1]:.0f} francs",
    f"intercept of {beta[0]:.0f} francs",
    f"{shares[0]:.0%} at 500 francs to {shares[1]:.0%} at 2,000",
    f"falls to {refit.intercept_:.0f} francs",
    f"{np.linalg.cond(X) ** 2 / 1e6:.1f} million",
    f"1,000 steps left the intercept at {raw_beta[0]:.2f}",
    f"{raw_share} at both",
    "in 30 steps",
]
