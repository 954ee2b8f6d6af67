# What only the answers use. Students are not given this file.
- { HOP: 30, READ: 60, WRITE: 120 }
- { HOP: 23, READ: 46, WRITE: 92 }
- { HOP: 38, READ: 76, WRITE: 152 }
