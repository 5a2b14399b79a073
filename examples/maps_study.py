# %% [markdown]
# # "Graph analysis of the Cthulhu Wars maps"
# The article's figures for the 3-player board, and its worked example of closeness.

# %%
from ludometry import maps

board = maps.read_map("cthulhu-wars-3p")
print(maps.analyze(board), maps.paths_from(board, "North America"), sep="\n\n")

# %% [markdown]
# It ends on the Petersen graph. Does the largest board hold one?

# %%
print(maps.find_pattern(maps.read_map("petersen"), maps.read_map("cthulhu-wars-5p"), mode="minor"))

# %% [markdown]
# Past the article: the starts of Cthulhu, Black Goat and Crawling Chaos, against the fairest.

# %%
print(maps.judge_starts(board, ["South Pacific", "Africa", "Asia"]), end="\n\n")
print(maps.fairest_starts(board, 3))
