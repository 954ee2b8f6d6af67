mistake: The filter refuses partner's smallest subnets.
fails: [their-block]
edits:
  - file: south/etc/frr/frr.conf
    replace: 10.150.0.0/16 le 32
    with: 10.150.0.0/16 le 30
