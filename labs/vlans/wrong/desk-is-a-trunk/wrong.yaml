mistake: carol's port also carries the visitors' VLAN.
fails: [upstairs]
edits:
  - file: s2.startup
    replace: bridge vlan add dev eth3 vid __VOICE__
    with: |-
      bridge vlan add dev eth3 vid __VOICE__
      bridge vlan add dev eth3 vid __GUEST__ untagged
