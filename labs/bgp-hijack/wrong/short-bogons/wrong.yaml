mistake: Private prefixes are refused only down to /24.
fails: bogons
edits:
  - replace: "10.0.0.0/8 le 32, 172.16.0.0/12 le 32, 192.168.0.0/16 le 32"
    with: "10.0.0.0/8 le 24, 172.16.0.0/12 le 24, 192.168.0.0/16 le 24"
