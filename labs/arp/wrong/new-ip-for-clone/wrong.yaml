mistake: frank gets another IP address, but the switch goes by MAC addresses.
fails: clones
edits:
  - replace: "10.0.1.15, mac: \"02:00:00:00:01:0f"
    with: "10.0.1.16, mac: \"02:00:00:00:01:0e"
