"""Test answers for problem set 10. docs/contributing.md describes the format."""
# ruff: noqa: E402, F821

# %% party_column_count
import pandas as pd

encoded = pd.get_dummies(X, columns=categorical, dtype=float)
column_count = len(numeric) + train_X[categorical].nunique().sum()
assert column_count == encoded.shape[1]  # the training set has every level


def preprocess(rows):
    """Every respondent's columns, standardized with the statistics of `rows`."""
    design, reference = encoded.to_numpy(copy=True), encoded.loc[rows, numeric].to_numpy()
    design[:, :3] = (design[:, :3] - reference.mean(axis=0)) / reference.std(axis=0)
    return design


# %% party_ridge_slope: scaled_before_split
slope = Ridge(alpha=30).fit(preprocess(X.index)[train_X.index], train_y).coef_[2]

# %% party_ridge_slope: alpha_is_lambda
slope = Ridge(alpha=0.1).fit(preprocess(train_X.index)[train_X.index], train_y).coef_[2]

# %% party_ridge_slope
train_Z = preprocess(train_X.index)[train_X.index]
centred = train_Z - train_Z.mean(axis=0)
gram = centred.T @ centred / len(train_y)
slope = np.linalg.solve(gram + 0.1 * np.eye(column_count), centred.T @ train_y / len(train_y))[2]


# %% party_ridge_error: other_folds
preprocessor = make_column_transformer(
    (OneHotEncoder(handle_unknown="ignore", sparse_output=False), categorical),
    remainder=StandardScaler(),
)
grid, scoring = {"ridge__alpha": [0.3, 1, 3, 10, 30, 100]}, "neg_mean_squared_error"
search = GridSearchCV(make_pipeline(preprocessor, Ridge()), grid, scoring=scoring)
ridge_error = -search.fit(train_X, train_y).best_score_


# %% party_ridge_error
def compute_mse(model, fit_rows, score_rows):
    design = preprocess(fit_rows)
    model.fit(design[fit_rows], y[fit_rows])
    return np.mean((y[score_rows] - model.predict(design[score_rows])) ** 2)


def tune_model(model_class, alphas):
    """Return the best model, and the cross-validation error of each alpha."""
    splits = [(train_X.index[a], train_X.index[b]) for a, b in folds.split(train_X)]
    errors = [
        np.mean([compute_mse(model_class(alpha), *split) for split in splits]) for alpha in alphas
    ]
    assert 0 < np.argmin(errors) < len(alphas) - 1
    return model_class(alphas[np.argmin(errors)]), pd.Series(errors, alphas)


ridge, ridge_errors = tune_model(Ridge, [0.3, 1, 3, 10, 30, 100])
ridge_error = ridge_errors.min()

# %% party_lasso_count: default_alpha
nonzero_count = np.count_nonzero(Lasso(ridge.alpha).fit(train_Z, train_y).coef_)

# %% party_lasso_count
lasso, lasso_errors = tune_model(Lasso, [0.003, 0.01, 0.03, 0.1, 0.3])
is_selected = lasso.fit(train_Z, train_y).coef_ != 0
nonzero_count = is_selected.sum()

# %% penalty-plot
figure, panels = plt.subplots(1, 2)
panels[0].semilogx(ridge_errors)
panels[1].semilogx(lasso_errors)

# %% party_lasso_zeros
other_rows, is_income = test_X.index[:300], encoded.columns.str.startswith("income")
other_slopes = Lasso(lasso.alpha).fit(preprocess(other_rows)[other_rows], y[other_rows]).coef_
assert 0 < is_selected[is_income].sum() < 5
assert (is_selected != (other_slopes != 0))[is_income].any()
choice = "d"

# %% party_test_errors: training_error
test_errors = [compute_mse(m, train_X.index, train_X.index) for m in (Ridge(1e-8), ridge, lasso)]
test_errors.append(np.var(train_y - ru.LinearRegression().fit(train_X, train_y).predict(train_X)))

# %% party_test_errors
test_errors = [compute_mse(m, train_X.index, test_X.index) for m in (Ridge(1e-8), ridge, lasso)]
numeric_model = ru.LinearRegression().fit(train_X, train_y)
test_errors.append(np.mean((test_y - numeric_model.predict(test_X)) ** 2))

# %% party_numeric_codes
training_error = compute_mse(Ridge(1e-8), train_X.index, train_X.index)
assert training_error < np.var(train_y - numeric_model.predict(train_X))
assert np.argmin(test_errors) == 3 and np.argmax(test_errors) == 0
choice = "a"

# %% conclusion
numeric_error = -cross_val_score(
    LinearRegression(), train_X, train_y, cv=folds, scoring="neg_mean_squared_error"
).mean()
assert numeric_error < min(ridge_error, lasso_errors.min())
quoted = [
    f"{column_count} columns and {len(train_y)} training rows",
    f"{training_error:.2f} on the training set and {test_errors[0]:.2f} on the {len(test_y)} test",
    f"training mean scores {np.mean((test_y - train_y.mean()) ** 2):.2f}",
    f"{test_errors[1]:.2f} for ridge and {test_errors[2]:.2f} for the lasso",
    f"kept {nonzero_count} columns",
    f"({numeric_error:.2f}, against {ridge_error:.2f} for ridge",
    f"{lasso_errors.min():.2f} for the lasso), and its test error is {test_errors[3]:.2f}",
    f"RMSE is {test_errors[3] ** 0.5:.1f} points",
]
