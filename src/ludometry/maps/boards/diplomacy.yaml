# The standard board of Diplomacy, a game by Allan B. Calhamer. The positions are our own.
# A supply centre has the value 1. Switzerland, which no unit may enter, is left out.
ludometry-map: 2
name: Diplomacy
units:
  army: {terrains: [land, coast]}
  fleet: {terrains: [water, coast], routes: [plain], keeps-to-coasts: yes}
regions:
  Adriatic Sea:
    at: [690, 855]
    terrain: water
    neighbours: [Albania, Apulia, Ionian Sea, Trieste, Venice]
  Aegean Sea:
    at: [960, 990]
    terrain: water
    neighbours: [Bulgaria, Constantinople, Eastern Mediterranean, Greece, Ionian Sea, Smyrna]
  Albania:
    at: [785, 890]
    terrain: coast
    neighbours: [Greece, Ionian Sea, Serbia, Trieste]
  Ankara:
    at: [1185, 835]
    terrain: coast
    value: 1
    owner: Turkey
    neighbours: [Armenia, Black Sea, Constantinople]
  Apulia:
    at: [625, 890]
    terrain: coast
    neighbours: [Ionian Sea, Naples, Venice]
  Armenia:
    at: [1300, 790]
    terrain: coast
    neighbours: [Black Sea, Sevastopol]
  Baltic Sea:
    at: [720, 325]
    terrain: water
    neighbours: [Berlin, Denmark, Gulf of Bothnia, Kiel, Livonia, Prussia, Sweden]
  Barents Sea:
    at: [900, 10]
    terrain: water
    neighbours: [Norway, Norwegian Sea, St Petersburg]
  Belgium:
    at: [400, 490]
    terrain: coast
    value: 1
    neighbours: [Burgundy, English Channel, Holland, North Sea, Picardy, Ruhr]
  Berlin:
    at: [680, 425]
    terrain: coast
    value: 1
    owner: Germany
    neighbours: [Kiel, Munich, Prussia, Silesia]
  Black Sea:
    at: [1130, 730]
    terrain: water
    neighbours: [Bulgaria, Constantinople, Rumania, Sevastopol]
  Bohemia:
    at: [675, 595]
    neighbours: [Galicia, Munich, Silesia, Tyrolia, Vienna]
  Brest:
    at: [210, 585]
    terrain: coast
    value: 1
    owner: France
    neighbours: [English Channel, Gascony, Mid-Atlantic Ocean, Paris, Picardy]
  Budapest:
    at: [845, 700]
    value: 1
    owner: Austria
    neighbours: [Galicia, Rumania, Serbia, Trieste, Vienna]
  Bulgaria:
    at: [955, 810]
    terrain: coast
    value: 1
    coasts:
      east: [Black Sea, Constantinople, Rumania]
      south: [Aegean Sea, Constantinople, Greece]
    neighbours: [Constantinople, Greece, Rumania, Serbia]
  Burgundy:
    at: [390, 610]
    neighbours: [Gascony, Marseilles, Munich, Paris, Picardy, Ruhr]
  Clyde:
    at: [210, 180]
    terrain: coast
    neighbours: [Edinburgh, Liverpool, North Atlantic Ocean, Norwegian Sea]
  Constantinople:
    at: [1055, 870]
    terrain: coast
    value: 1
    owner: Turkey
    neighbours: [Smyrna]
  Denmark:
    at: [600, 295]
    terrain: coast
    value: 1
    neighbours: [Helgoland Bight, Kiel, North Sea, Skagerrak, Sweden]
  Eastern Mediterranean:
    at: [1070, 1060]
    terrain: water
    neighbours: [Ionian Sea, Smyrna, Syria]
  Edinburgh:
    at: [330, 205]
    terrain: coast
    value: 1
    owner: England
    neighbours: [North Sea, Norwegian Sea, Yorkshire]
  English Channel:
    at: [275, 465]
    terrain: water
    neighbours: [Irish Sea, London, Mid-Atlantic Ocean, North Sea, Picardy, Wales]
  Finland:
    at: [830, 175]
    terrain: coast
    neighbours: [Gulf of Bothnia, St Petersburg, Sweden]
  Galicia:
    at: [865, 600]
    neighbours: [Rumania, Silesia, Ukraine, Vienna, Warsaw]
  Gascony:
    at: [235, 695]
    terrain: coast
    neighbours: [Mid-Atlantic Ocean, Paris, Spain]
  Greece:
    at: [850, 950]
    terrain: coast
    value: 1
    neighbours: [Ionian Sea, Serbia]
  Gulf of Bothnia:
    at: [815, 265]
    terrain: water
    neighbours: [Livonia, St Petersburg, Sweden]
  Gulf of Lyon:
    at: [360, 840]
    terrain: water
    neighbours: [Marseilles, Piedmont, Spain, Tuscany, Tyrrhenian Sea, Western Mediterranean]
  Helgoland Bight:
    at: [515, 345]
    terrain: water
    neighbours: [Holland, Kiel, North Sea]
  Holland:
    at: [460, 425]
    terrain: coast
    value: 1
    neighbours: [Kiel, North Sea, Ruhr]
  Ionian Sea:
    at: [700, 1040]
    terrain: water
    neighbours: [Naples, Tunis, Tyrrhenian Sea]
  Irish Sea:
    at: [90, 370]
    terrain: water
    neighbours: [Liverpool, Mid-Atlantic Ocean, North Atlantic Ocean, Wales]
  Kiel:
    at: [585, 430]
    terrain: coast
    value: 1
    owner: Germany
    neighbours: [Munich, Ruhr]
  Liverpool:
    at: [200, 275]
    terrain: coast
    value: 1
    owner: England
    neighbours: [North Atlantic Ocean, Wales]
  Livonia:
    at: [900, 340]
    terrain: coast
    neighbours: [Moscow, Prussia, St Petersburg, Warsaw]
  London:
    at: [290, 372]
    terrain: coast
    value: 1
    owner: England
    neighbours: [North Sea, Wales, Yorkshire]
  Marseilles:
    at: [355, 735]
    terrain: coast
    value: 1
    owner: France
    neighbours: [Piedmont, Spain]
  Mid-Atlantic Ocean:
    at: [0, 680]
    terrain: water
    neighbours: [North Africa, North Atlantic Ocean, Portugal, Spain, Western Mediterranean]
  Moscow:
    at: [1080, 350]
    value: 1
    owner: Russia
    neighbours: [Sevastopol, St Petersburg, Ukraine, Warsaw]
  Munich:
    at: [560, 590]
    value: 1
    owner: Germany
    neighbours: [Ruhr, Silesia, Tyrolia]
  Naples:
    at: [580, 955]
    terrain: coast
    value: 1
    owner: Italy
    neighbours: [Rome, Tyrrhenian Sea]
  North Africa:
    at: [130, 1000]
    terrain: coast
    neighbours: [Tunis, Western Mediterranean]
  North Atlantic Ocean:
    at: [40, 170]
    terrain: water
    neighbours: [Norwegian Sea]
  North Sea:
    at: [445, 260]
    terrain: water
    neighbours: [Norway, Norwegian Sea, Skagerrak, Yorkshire]
  Norway:
    at: [600, 90]
    terrain: coast
    value: 1
    neighbours: [Norwegian Sea, Skagerrak, St Petersburg, Sweden]
  Norwegian Sea:
    at: [400, 40]
    terrain: water
  Paris:
    at: [300, 625]
    value: 1
    owner: France
    neighbours: [Picardy]
  Picardy:
    at: [320, 545]
    terrain: coast
  Piedmont:
    at: [465, 730]
    terrain: coast
    neighbours: [Tuscany, Tyrolia]
  Portugal:
    at: [145, 790]
    terrain: coast
    value: 1
    neighbours: [Spain]
  Prussia:
    at: [790, 420]
    terrain: coast
    neighbours: [Silesia, Warsaw]
  Rome:
    at: [535, 870]
    terrain: coast
    value: 1
    owner: Italy
    neighbours: [Tuscany, Tyrrhenian Sea]
  Ruhr:
    at: [490, 525]
  Rumania:
    at: [985, 685]
    terrain: coast
    value: 1
    neighbours: [Serbia, Sevastopol, Ukraine]
  Serbia:
    at: [835, 795]
    value: 1
    neighbours: [Trieste]
  Sevastopol:
    at: [1150, 570]
    terrain: coast
    value: 1
    owner: Russia
    neighbours: [Ukraine]
  Silesia:
    at: [730, 515]
    neighbours: [Warsaw]
  Skagerrak:
    at: [565, 205]
    terrain: water
    neighbours: [Sweden]
  Smyrna:
    at: [1155, 950]
    terrain: coast
    value: 1
    owner: Turkey
    neighbours: [Syria]
  Spain:
    at: [235, 790]
    terrain: coast
    value: 1
    coasts:
      north: [Gascony, Mid-Atlantic Ocean, Portugal]
      south: [Gulf of Lyon, Marseilles, Mid-Atlantic Ocean, Portugal, Western Mediterranean]
    neighbours: [Western Mediterranean]
  St Petersburg:
    at: [1000, 130]
    terrain: coast
    value: 1
    owner: Russia
    coasts:
      north: [Barents Sea, Norway]
      south: [Finland, Gulf of Bothnia, Livonia]
  Sweden:
    at: [690, 200]
    terrain: coast
    value: 1
  Syria:
    at: [1300, 990]
    terrain: coast
  Trieste:
    at: [705, 765]
    terrain: coast
    value: 1
    owner: Austria
    neighbours: [Tyrolia, Venice, Vienna]
  Tunis:
    at: [440, 1020]
    terrain: coast
    value: 1
    neighbours: [Tyrrhenian Sea, Western Mediterranean]
  Tuscany:
    at: [470, 810]
    terrain: coast
    neighbours: [Tyrrhenian Sea]
  Tyrolia:
    at: [610, 685]
    neighbours: [Venice, Vienna]
  Tyrrhenian Sea:
    at: [450, 930]
    terrain: water
    neighbours: [Western Mediterranean]
  Ukraine:
    at: [1000, 530]
    neighbours: [Warsaw]
  Venice:
    at: [570, 770]
    terrain: coast
    value: 1
    owner: Italy
  Vienna:
    at: [745, 660]
    value: 1
    owner: Austria
  Wales:
    at: [190, 365]
    terrain: coast
  Warsaw:
    at: [870, 490]
    value: 1
    owner: Russia
  Western Mediterranean:
    at: [250, 930]
    terrain: water
  Yorkshire:
    at: [320, 295]
    terrain: coast
# These coastal provinces meet only inland, so no fleet can cross.
borders:
  - {from: Ankara, to: Smyrna, type: land}
  - {from: Apulia, to: Rome, type: land}
  - {from: Armenia, to: Smyrna, type: land}
  - {from: Armenia, to: Syria, type: land}
  - {from: Edinburgh, to: Liverpool, type: land}
  - {from: Finland, to: Norway, type: land}
  - {from: Gascony, to: Marseilles, type: land}
  - {from: Liverpool, to: Yorkshire, type: land}
  - {from: Piedmont, to: Venice, type: land}
  - {from: Rome, to: Venice, type: land}
  - {from: Tuscany, to: Venice, type: land}
  - {from: Wales, to: Yorkshire, type: land}
