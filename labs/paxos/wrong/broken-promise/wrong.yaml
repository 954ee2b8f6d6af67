mistake: The acceptor accepts a ballot below its promise.
fails: promise
edits:
  - { file: paxos.ts, replace: "if (allowed) ", with: "" }
