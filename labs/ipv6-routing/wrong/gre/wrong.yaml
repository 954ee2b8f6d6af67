mistake: The tunnel is of the mode `gre`.
fails: [tunnel]
edits:
  - file: east.startup
    replace: mode sit
    with: mode gre
  - file: branch.startup
    replace: mode sit
    with: mode gre
  - file: east.startup
    replace: mtu __FITS__
    with: mtu 1300
  - file: branch.startup
    replace: mtu __FITS__
    with: mtu 1300
