# What only the answers use. Students are not given this file.
- { HEX: 33, ID: 51 }
- { HEX: 47, ID: 71 }
- { HEX: 58, ID: 88 }
- { HEX: 65, ID: 101 }
