# Cthulhu Wars is a game by Sandy Petersen. The borders, oceans and starts are facts taken from
# the open implementation haunt-roll-fail/cthulhu-wars. The positions are our own.
ludometry-map: 2
name: Cthulhu Wars, 4 players (5-3)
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
    neighbours: [Asia, Europe, North America East, North America West, North Atlantic, North Pacific]
  Asia:
    at: [740, 150]
    start: Crawling Chaos
    neighbours: [Europe, Indian Ocean, North Atlantic, North Pacific]
  Australia:
    at: [800, 480]
    neighbours: [Indian Ocean, New Zealand]
  Central America:
    at: [200, 235]
    neighbours: [North America West, North Atlantic, North Pacific, South America East, South America West]
  Europe:
    at: [520, 120]
    start: Yellow Sign
    neighbours: [North Atlantic]
  Indian Ocean:
    at: [730, 370]
    terrain: water
    neighbours: [New Zealand, North Pacific, South Atlantic, South Pacific]
  New Zealand:
    at: [915, 415]
    neighbours: [South Pacific]
  North America East:
    at: [295, 100]
    neighbours: [North America West, North Atlantic]
  North America West:
    at: [150, 115]
    start: Sleeper
    neighbours: [North Atlantic, North Pacific]
  North Atlantic:
    at: [365, 195]
    terrain: water
    neighbours: [North Pacific, South America East, South Atlantic]
  North Pacific:
    at: [40, 220]
    terrain: water
    neighbours: [South America West, South Pacific]
  South America East:
    at: [325, 325]
    neighbours: [South America West, South Atlantic]
  South America West:
    at: [205, 345]
    neighbours: [South Atlantic, South Pacific]
  South Atlantic:
    at: [430, 425]
    terrain: water
    neighbours: [South Pacific]
  South Pacific:
    at: [90, 430]
    terrain: water
    start: Cthulhu
