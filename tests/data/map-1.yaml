ludometry-map: 1
name: Odd
wraps: true
continents: {'~': 2, Empty: ''}
regions:
  '{Zoë}':
    at: [0, 0.5]
    continent: '~'
    terrain: water
    start: F
    shape: ['0,0 1,0 0,1.5']
  '[bold]':
    at: [1, 0.5]
    continent: '~'
    terrain: water
    start: F
    shape: ['0,0 1,0 0,1.5']
  <b>:
    at: [2, 0.5]
    continent: '~'
    terrain: water
    start: F
    shape: ['0,0 1,0 0,1.5']
  =1+1:
    at: [3, 0.5]
    continent: '~'
    terrain: water
    start: F
    shape: ['0,0 1,0 0,1.5']
  $x_1$:
    at: [4, 0.5]
    continent: '~'
    terrain: water
    start: F
    shape: ['0,0 1,0 0,1.5']
  O"Neil & Co:
    at: [5, 0.5]
    continent: '~'
    terrain: water
    start: F
    shape: ['0,0 1,0 0,1.5']
  _Анна:
    at: [6, 0.5]
    continent: '~'
    terrain: water
    start: F
    shape: ['0,0 1,0 0,1.5']
  李雷:
    at: [7, 0.5]
    continent: '~'
    terrain: water
    start: F
    shape: ['0,0 1,0 0,1.5']
  'No':
    at: [8, 0.5]
    continent: '~'
    terrain: water
    start: F
    shape: ['0,0 1,0 0,1.5']
  '007':
    at: [9, 0.5]
    continent: '~'
    terrain: water
    start: F
    shape: ['0,0 1,0 0,1.5']
  'null':
    at: [10, 0.5]
    continent: '~'
    terrain: water
    start: F
    shape: ['0,0 1,0 0,1.5']
  'a: b, c':
    at: [11, 0.5]
    continent: '~'
    terrain: water
    start: F
    shape: ['0,0 1,0 0,1.5']
  '# 1':
    at: [12, 0.5]
    continent: '~'
    terrain: water
    start: F
    shape: ['0,0 1,0 0,1.5']
borders:
- {from: 'No', to: '007', type: ferry, one-way: true, cost: 2.5}
- ['null', 'a: b, c']
- [<b>, =1+1]
