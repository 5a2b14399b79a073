ludometry-map: 2
name: Every key
wraps: true
continents: {West: 2, Ports: ''}
units:
  army: {}
  fleet:
    terrains: [water, coast]
    routes: [plain, ferry]
    entering: {coast: 1.5}
    keeps-to-coasts: true
canals:
  Cut:
    ends: [Bay, Gulf]
    banks: [Cape, Horn]
regions:
  Cape:
    at: [0, 0.5]
    continent: [West, Ports]
    terrain: coast
    value: 2.5
    owner: Red
    start: Red
    coasts:
      north: [Bay, Horn (east)]
      south: [Gulf]
    shape: ['0,0 1,0 0,1.5']
  Horn:
    at: [2, 0]
    continent: West
    value: 0
    coasts:
      east: [Cape (north)]
  Bay:
    at: [1, -2]
    terrain: water
  Gulf:
    at: [-1, 2]
    terrain: water
  Peak:
    at: [3, 2]
    impassable: true
borders:
- [Cape, Horn]
- [Cape, Bay]
- [Cape, Gulf]
- {from: Bay, to: Gulf, type: ferry, cost: 2}
- {from: Bay, to: Gulf, type: ferry, parallel: true, cost: 2}
- {from: Peak, to: Horn, one-way: true}
