# Cthulhu Wars is a game by Sandy Petersen. The borders, oceans and starts are facts taken from
# the open implementation haunt-roll-fail/cthulhu-wars. The positions are our own.
ludometry-map: 2
name: Cthulhu Wars, 3 players
wraps: yes
regions:
  Africa:
    at: [530, 300]
    start: Black Goat
    neighbours: [Asia, Indian Ocean, North Atlantic, South Atlantic]
  Antarctica:
    at: [520, 540]
    start: Windwalker
    neighbours: [Indian Ocean, South Atlantic, South Pacific]
  Arctic Ocean:
    at: [470, 20]
    terrain: water
    start: Windwalker
    neighbours: [Asia, Europe, North America, North Atlantic, North Pacific]
  Asia:
    at: [740, 150]
    start: Crawling Chaos
    neighbours: [Europe, Indian Ocean, North Atlantic, North Pacific]
  Australia:
    at: [860, 460]
    neighbours: [Indian Ocean, South Pacific]
  Europe:
    at: [520, 120]
    start: Yellow Sign
    neighbours: [North Atlantic]
  Indian Ocean:
    at: [730, 370]
    terrain: water
    neighbours: [North Pacific, South Atlantic, South Pacific]
  North America:
    at: [200, 135]
    start: Sleeper
    neighbours: [North Atlantic, North Pacific, South America]
  North Atlantic:
    at: [365, 195]
    terrain: water
    neighbours: [North Pacific, South America, South Atlantic]
  North Pacific:
    at: [40, 220]
    terrain: water
    neighbours: [South America, South Pacific]
  South America:
    at: [255, 335]
    neighbours: [South Atlantic, South Pacific]
  South Atlantic:
    at: [430, 425]
    terrain: water
    neighbours: [South Pacific]
  South Pacific:
    at: [90, 430]
    terrain: water
    start: Cthulhu
