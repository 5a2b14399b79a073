# Julius Petersen's graph: a pentagon round a pentagram.
ludometry-map: 2
name: Petersen graph
regions:
  Outer 1: {at: [100, 0], neighbours: [Outer 2, Inner 1]}
  Outer 2: {at: [195, 69], neighbours: [Outer 3, Inner 2]}
  Outer 3: {at: [159, 181], neighbours: [Outer 4, Inner 3]}
  Outer 4: {at: [41, 181], neighbours: [Outer 5, Inner 4]}
  Outer 5: {at: [5, 69], neighbours: [Outer 1, Inner 5]}
  Inner 1: {at: [100, 50], neighbours: [Inner 3]}
  Inner 2: {at: [148, 85], neighbours: [Inner 4]}
  Inner 3: {at: [129, 140], neighbours: [Inner 5]}
  Inner 4: {at: [71, 140], neighbours: [Inner 1]}
  Inner 5: {at: [52, 85], neighbours: [Inner 2]}
