mistake: All UDP is taken for a call.
fails: [call]
edits:
  - file: network.yaml
    replace: "match ip tos 0xb8 0xfc"
    with: "match ip protocol 17 0xff"
