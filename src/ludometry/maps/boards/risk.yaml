# The classic board of Risk, a game by Albert Lamorisse. The positions are our own.
ludometry-map: 2
name: Risk
wraps: yes
continents:
  Africa: 3
  Asia: 7
  Australia: 2
  Europe: 5
  North America: 5
  South America: 2
regions:
  Afghanistan:
    at: [690, 200]
    continent: Asia
    neighbours: [China, India, Middle East, Ukraine, Ural]
  Alaska:
    at: [30, 70]
    continent: North America
    neighbours: [Alberta, Kamchatka, Northwest Territory]
  Alberta:
    at: [110, 130]
    continent: North America
    neighbours: [Northwest Territory, Ontario, Western United States]
  Argentina:
    at: [240, 520]
    continent: South America
    neighbours: [Brazil, Peru]
  Brazil:
    at: [305, 410]
    continent: South America
    neighbours: [North Africa, Peru, Venezuela]
  Central America:
    at: [150, 295]
    continent: North America
    neighbours: [Eastern United States, Venezuela, Western United States]
  China:
    at: [795, 245]
    continent: Asia
    neighbours: [India, Mongolia, Siam, Siberia, Ural]
  Congo:
    at: [505, 445]
    continent: Africa
    neighbours: [East Africa, North Africa, South Africa]
  East Africa:
    at: [600, 410]
    continent: Africa
    neighbours: [Egypt, Madagascar, Middle East, North Africa, South Africa]
  Eastern Australia:
    at: [950, 510]
    continent: Australia
    neighbours: [New Guinea, Western Australia]
  Eastern United States:
    at: [225, 220]
    continent: North America
    neighbours: [Ontario, Quebec, Western United States]
  Egypt:
    at: [525, 345]
    continent: Africa
    neighbours: [Middle East, North Africa, Southern Europe]
  Great Britain:
    at: [385, 170]
    continent: Europe
    neighbours: [Iceland, Northern Europe, Scandinavia, Western Europe]
  Greenland:
    at: [320, 30]
    continent: North America
    neighbours: [Iceland, Northwest Territory, Ontario, Quebec]
  Iceland:
    at: [405, 85]
    continent: Europe
    neighbours: [Scandinavia]
  India:
    at: [725, 315]
    continent: Asia
    neighbours: [Middle East, Siam]
  Indonesia:
    at: [820, 430]
    continent: Australia
    neighbours: [New Guinea, Siam, Western Australia]
  Irkutsk:
    at: [845, 115]
    continent: Asia
    neighbours: [Kamchatka, Mongolia, Siberia, Yakutsk]
  Japan:
    at: [965, 200]
    continent: Asia
    neighbours: [Kamchatka, Mongolia]
  Kamchatka:
    at: [950, 70]
    continent: Asia
    neighbours: [Mongolia, Yakutsk]
  Madagascar:
    at: [630, 520]
    continent: Africa
    neighbours: [South Africa]
  Middle East:
    at: [620, 295]
    continent: Asia
    neighbours: [Southern Europe, Ukraine]
  Mongolia:
    at: [865, 185]
    continent: Asia
    neighbours: [Siberia]
  New Guinea:
    at: [920, 405]
    continent: Australia
    neighbours: [Western Australia]
  North Africa:
    at: [430, 365]
    continent: Africa
    neighbours: [Southern Europe, Western Europe]
  Northern Europe:
    at: [485, 180]
    continent: Europe
    neighbours: [Scandinavia, Southern Europe, Ukraine, Western Europe]
  Northwest Territory:
    at: [150, 55]
    continent: North America
    neighbours: [Ontario]
  Ontario:
    at: [205, 135]
    continent: North America
    neighbours: [Quebec, Western United States]
  Peru:
    at: [200, 430]
    continent: South America
    neighbours: [Venezuela]
  Quebec:
    at: [295, 130]
    continent: North America
  Scandinavia:
    at: [505, 65]
    continent: Europe
    neighbours: [Ukraine]
  Siam:
    at: [815, 340]
    continent: Asia
  Siberia:
    at: [775, 55]
    continent: Asia
    neighbours: [Ural, Yakutsk]
  South Africa:
    at: [530, 535]
    continent: Africa
  Southern Europe:
    at: [505, 260]
    continent: Europe
    neighbours: [Ukraine, Western Europe]
  Ukraine:
    at: [595, 135]
    continent: Europe
    neighbours: [Ural]
  Ural:
    at: [700, 100]
    continent: Asia
  Venezuela:
    at: [220, 350]
    continent: South America
  Western Australia:
    at: [850, 525]
    continent: Australia
  Western Europe:
    at: [395, 265]
    continent: Europe
  Western United States:
    at: [110, 210]
    continent: North America
  Yakutsk:
    at: [870, 35]
    continent: Asia
