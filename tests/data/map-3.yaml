ludometry-map: 3
name: Walled fields
regions:
  West:
    at: [50, 50]
    walls: [East]
    shape: ['0,0 100,0 100,100 0,100']
  East:
    at: [150, 50]
    shape: ['100,0 200,0 200,100 100,100']
  South:
    at: [100, 150]
    shape: ['0,100 200,100 200,200 0,200']
borders:
- [West, South]
- [East, South]
