# %% [markdown]
# # Drew Fisher's "Mathematical analysis of a good Paranoia game"
# His two examples, and then a better game than his score can find.

# %%
from ludometry import assassins

for offsets in ([1, 3, 5], [1, 4, 7]):
    print(assassins.circulant(10, offsets), end="\n\n")

# %% [markdown]
# The score has a floor, at which very different games tie. Playing them tells them apart.

# %%
for offsets in ([1, 2, 3], [1, 5, 13]):
    design = assassins.circulant(100, offsets)
    print(
        offsets, "scores", float(design.score), "and gives", assassins.simulate(design).clean_kills
    )

# %% [markdown]
# A group that does not commute gives seats that are just as equal, and a far longer clean run.

# %%
best = assassins.best_design(100, 3)
print(assassins.simulate(best))
