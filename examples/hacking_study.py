# %% [markdown]
# # Matt Lane's "Fallout 4 Math"
# His five words, with their mean distances and expected eliminations.

# %%
from ludometry import hacking

print(hacking.solve("hard herd hero zero jump"))

# %% [markdown]
# On one of his longer lists, optimal play beats all four rules of thumb. Here is its whole plan.

# %%
words = (
    "varying cistern expects attends bottles torches limited corners fortify despite "
    "session durable"
)
print(hacking.compare(words), hacking.plan(words), sep="\n\n")

# %% [markdown]
# His closing question: which strategy is best over many boards?

# %%
print(hacking.tournament(kind="words", lengths=[5], boards=500))
