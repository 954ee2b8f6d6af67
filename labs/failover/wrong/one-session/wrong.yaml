mistake: The manager never replaces its own session when that has expired.
fails: [calm]
edits:
  - file: manager.ts
    replace: "      if (zk.state === 'expired') zk = new ZooKeeper(host, zookeeper);\n"
    with: ""
