mistake: A leader does not give way to a higher one.
fails: [recover, partition]
edits:
  - { file: elect.ts, replace: "|| !outranks(leader, from)", with: "|| (leader !== host.name && !outranks(leader, from))" }
