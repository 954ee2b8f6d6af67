# What only the answers use. Students are not given this file.
- { UP: 1500, FULL: 1615 }
- { UP: 2100, FULL: 1154 }
- { UP: 3000, FULL: 807 }
- { DOWN: 4000, STANDING: 303 }
- { DOWN: 5600, STANDING: 216 }
- { DOWN: 8000, STANDING: 151 }
