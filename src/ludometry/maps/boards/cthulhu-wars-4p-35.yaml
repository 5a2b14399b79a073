# Cthulhu Wars is a game by Sandy Petersen. The borders, oceans and starts are facts taken from
# the open implementation haunt-roll-fail/cthulhu-wars. The positions are our own.
ludometry-map: 2
name: Cthulhu Wars, 4 players (3-5)
wraps: yes
regions:
  Antarctica:
    at: [520, 540]
    start: Windwalker
    neighbours: [Indian Ocean, South Atlantic, South Pacific]
  Arabia:
    at: [630, 225]
    neighbours: [East Africa, Europe, Indian Ocean, North Asia, North Atlantic, South Asia, West Africa]
  Arctic Ocean:
    at: [470, 20]
    terrain: water
    start: Windwalker
    neighbours: [North America, North Asia, North Atlantic, North Pacific, Scandinavia]
  Australia:
    at: [860, 460]
    neighbours: [Indian Ocean, South Pacific]
  East Africa:
    at: [595, 335]
    neighbours: [Indian Ocean, South Atlantic, West Africa]
  Europe:
    at: [555, 150]
    start: Yellow Sign
    neighbours: [North Asia, North Atlantic, Scandinavia]
  Indian Ocean:
    at: [730, 370]
    terrain: water
    neighbours: [North Pacific, South Asia, South Atlantic, South Pacific]
  North America:
    at: [200, 135]
    start: Sleeper
    neighbours: [North Atlantic, North Pacific, South America]
  North Asia:
    at: [760, 85]
    neighbours: [North Pacific, Scandinavia, South Asia]
  North Atlantic:
    at: [365, 195]
    terrain: water
    neighbours: [North Pacific, Scandinavia, South America, South Atlantic, West Africa]
  North Pacific:
    at: [40, 220]
    terrain: water
    neighbours: [South America, South Asia, South Pacific]
  Scandinavia:
    at: [520, 80]
  South America:
    at: [255, 335]
    neighbours: [South Atlantic, South Pacific]
  South Asia:
    at: [775, 230]
    start: Crawling Chaos
  South Atlantic:
    at: [430, 425]
    terrain: water
    neighbours: [South Pacific, West Africa]
  South Pacific:
    at: [90, 430]
    terrain: water
    start: Cthulhu
  West Africa:
    at: [490, 295]
    start: Black Goat
