mistake: bob is given the right name server after the wrong one, so each lookup waits.
fails: name
edits:
  - replace: "bob: { gateway: 10.1.1.1, nameServers: [10.2.1.53]"
    with: "bob: { gateway: 10.1.1.1, nameServers: [10.2.1.35, 10.2.1.53]"
