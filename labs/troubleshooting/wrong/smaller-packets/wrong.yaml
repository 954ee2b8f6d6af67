mistake: bob's MTU is lowered to fit, and the fault stays.
fails: files
edits:
  - replace: "10.2.1.20, mtu: 1500"
    with: "10.2.1.20, mtu: 1400"
  - replace: "bob: 10.1.1.11"
    with: "bob: { ip: 10.1.1.11, mtu: 1400 }"
