"""Test answers for problem set 07. docs/contributing.md describes the format."""
# ruff: noqa: E402, F821

# %% bill_unadjusted_slope: swapped
unadjusted_slope = np.polyfit(bills["depth"], bills["length"], 1)[0]

# %% bill_unadjusted_slope
unadjusted_slope, intercept = np.polyfit(bills["length"], bills["depth"], 1)

# %% species-plot
figure, axes = plt.subplots()
for name, group in bills.groupby("species"):
    axes.plot(group["length"], group["depth"], "o", label=name)
axes.axline((0, intercept), slope=unadjusted_slope)

# %% bill_species_model: interaction
species_model = smf.ols("depth ~ species * length", bills).fit()

# %% bill_species_model
import pandas as pd

table = pd.get_dummies(bills[["length", "species"]], drop_first=True, dtype=float)
species_model = ru.LinearRegression().fit(table, bills["depth"])

# %% bill_slopes_differ
means = bills.groupby("species")[["length", "depth"]].mean()
difference = means.loc["Gentoo"] - means.loc["Adelie"]
assert difference["length"] > 0 > difference["depth"]
assert unadjusted_slope < 0 < species_model.coef_[0]
choice = "a"

# %% bill_gentoo_coefficient
lengths = bills.groupby("species")["length"]
assert (round(lengths.min()["Gentoo"]), round(lengths.max()["Adelie"])) == (41, 46)
assert species_model.coef_[2] < difference["depth"]
choice = "c"

# %% bill_species_slopes
species_slopes = [np.polyfit(g["length"], g["depth"], 1)[0] for _, g in bills.groupby("species")]

# %% bill_sex_slope: missing_as_female
is_male = (bills["sex"] == "male").astype(float)
adjusted_slope = ru.LinearRegression().fit(table.assign(is_male=is_male), bills["depth"]).coef_[0]

# %% bill_sex_slope
complete = bills.dropna()
design = pd.get_dummies(complete[["length", "species", "sex"]], drop_first=True, dtype=float)
adjusted_slope = ru.LinearRegression().fit(design, complete["depth"]).coef_[0]
assert 0.3 < adjusted_slope / species_model.coef_[0] < 0.37

# %% bill_length_vif
vif = np.linalg.inv(design.corr())[0, 0]

# %% bill_drop_sex
by_sex = complete.groupby(["sex", "species"])[["length", "depth"]].mean()
assert (by_sex.loc["male"] > by_sex.loc["female"]).all(axis=None)
choice = "b"

# %% conclusion
quoted = [
    f"all {len(bills)} penguins",
    f"1 mm longer are on average {-unadjusted_slope:.3f} mm shallower",
    f"1 mm longer are {species_model.coef_[0]:.3f} mm deeper",
    f"({min(species_slopes):.2f} to {max(species_slopes):.2f})",
    f"{adjusted_slope:.3f} mm per mm ({len(complete)} penguins)",
]
