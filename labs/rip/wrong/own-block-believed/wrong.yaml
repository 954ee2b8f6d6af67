mistake: bob is believed about any /24 of the company's own block.
fails: [deaf]
edits:
  - file: depot/etc/frr/frr.conf
    replace: NOTHING seq 5 deny any
    with: NOTHING seq 5 permit 10.20.0.0/16 le 24
