mistake: The acceptor answers a prepare before its promise is on disk.
fails: durable-promise
edits:
  - { file: paxos.ts, replace: "await votes.sync();\n      return promise;", with: "return promise;" }
