# What only the answers use. Students are not given this file.
- { MTU: 1400, FITS: 1380 }
- { MTU: 1440, FITS: 1420 }
- { MTU: 1372, FITS: 1352 }
