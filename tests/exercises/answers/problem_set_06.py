"""Test answers for problem set 06. docs/contributing.md describes the format."""
# ruff: noqa: E402, F821

# %% diabetes_training_mean
train_X, test_X, train_y, test_y = train_test_split(X, y, test_size=0.25, random_state=6)
training_mean = round(sum(train_y) / len(train_y), 1)

# %% diabetes_scaled_bmi: scaled_before_split
mean_bmi = StandardScaler().fit_transform(X[["bmi"]])[test_X.index].mean()

# %% diabetes_scaled_bmi: own_statistics
mean_bmi = StandardScaler().fit_transform(test_X[["bmi"]]).mean()

# %% diabetes_scaled_bmi
mean_bmi = StandardScaler().fit(train_X[["bmi"]]).transform(test_X[["bmi"]]).mean()

# %% diabetes_degree_errors
from itertools import product


def build_monomials(table, degree):
    columns = table[["bmi", "bp", "s5"]].to_numpy() / [25, 100, 5] - 1
    exponents = [each for each in product(range(degree + 1), repeat=3) if 0 < sum(each) <= degree]
    return np.column_stack([np.prod(columns**each, axis=1) for each in exponents])


def compute_mse(fit_X, fit_y, score_X, score_y):
    return np.mean((score_y - ru.LinearRegression().fit(fit_X, fit_y).predict(score_X)) ** 2)


def cross_validate(design):
    response, splits = train_y.to_numpy(), KFold(5, shuffle=True, random_state=0).split(design)
    return np.array(
        [compute_mse(design[a], response[a], design[b], response[b]) for a, b in splits]
    )


designs = [build_monomials(train_X, degree) for degree in range(1, 5)]
validation_errors = [cross_validate(design).mean() for design in designs]

# %% error-plot
training_errors = [compute_mse(design, train_y, design, train_y) for design in designs]
figure, axes = plt.subplots()
axes.plot(range(1, 5), np.transpose([training_errors, validation_errors]))

# %% diabetes_diagnosis
assert np.argmin(training_errors) == 3 and validation_errors[3] > 1.5 * training_errors[3]
choice = "b"

# %% diabetes_ten_predictors: default_scoring
folds = KFold(5, shuffle=True, random_state=0)
ten_predictor_error = cross_val_score(LinearRegression(), train_X, train_y, cv=folds).mean()

# %% diabetes_ten_predictors: negated_default_scoring
folds = KFold(5, shuffle=True, random_state=0)
ten_predictor_error = -cross_val_score(LinearRegression(), train_X, train_y, cv=folds).mean()

# %% diabetes_ten_predictors: negative_mse
ten_predictor_error = -cross_validate(train_X.to_numpy()).mean()

# %% diabetes_ten_predictors
ten_predictor_fold_errors = cross_validate(train_X.to_numpy())
ten_predictor_error = ten_predictor_fold_errors.mean()
assert ten_predictor_error < min(validation_errors)

# %% diabetes_test_rmse: training_error
test_rmse = compute_mse(train_X, train_y, train_X, train_y) ** 0.5

# %% diabetes_test_rmse: fitted_to_all_rows
test_rmse = compute_mse(X, y, test_X, test_y) ** 0.5

# %% diabetes_test_rmse
test_rmse = compute_mse(train_X, train_y, test_X, test_y) ** 0.5

# %% diabetes_baseline_rmse
baseline_rmse = np.hypot(test_y.std(ddof=0), test_y.mean() - train_y.mean())
assert 0.5 < test_rmse / baseline_rmse < 0.8

# %% diabetes_second_look
choice = "d"

# %% conclusion
assert sum(cross_validate(designs[1]) < ten_predictor_fold_errors) == 3
quoted = [
    f"on {len(train_y)} patients",
    f"mean squared error {ten_predictor_error:,.0f}",
    f"three predictors ({validation_errors[1]:,.0f})",
    f"overfitted ({validation_errors[3]:,.0f})",
    f"On {len(test_y)} patients",
    f"RMSE was {test_rmse:.1f} points, against {baseline_rmse:.1f}",
    f"from {y.min():.0f} to {y.max():.0f}",
]
