ludometry-map: 2
name: Two islands
continents:
  West: 2
  East: 3
regions:
  Harbour: {at: [30, 40], continent: West, start: Red, neighbours: [Hills, Forest, Strait]}
  Hills: {at: [10, 15], continent: West, neighbours: [Forest]}
  Forest: {at: [5, 55], continent: West}
  Strait: {at: [55, 40], terrain: water, neighbours: [Cape]}
  Cape: {at: [80, 35], continent: East, neighbours: [Mines, Marsh]}
  Mines: {at: [100, 10], continent: East, start: Blue, neighbours: [Marsh]}
  Marsh: {at: [105, 55], continent: East}
borders:
  - {from: Hills, to: Mines, type: airship, cost: 3, one-way: yes}
