# What only the answers use. Students are not given this file.
- { PUZZLE: 1, PORT: ash-birch, COST: 4, ROLE: alternate, REPAIR: 23 }
- { PUZZLE: 2, PORT: birch-cedar, COST: 19, ROLE: designated, REPAIR: 42 }
- { PUZZLE: 3, PORT: birch-elm, COST: 12, ROLE: root, REPAIR: 21 }
- { PUZZLE: 4, PORT: birch-cedar, COST: 8, ROLE: root, REPAIR: 21 }
- { PUZZLE: 5, PORT: birch-elm, COST: 2, ROLE: designated, REPAIR: 42 }
- { PUZZLE: 6, PORT: ash-birch, COST: 10, ROLE: designated, REPAIR: 19 }
- { PUZZLE: 7, PORT: birch-elm, COST: 4, ROLE: alternate, REPAIR: 42 }
