mistake: The replicas are compared by what they have applied, and not by what they have received.
fails: [relay-log]
edits:
  - file: manager.ts
    replace: "b.progress.transactions - a.progress.transactions"
    with: "Number(covers(b.executed, a.executed)) - Number(covers(a.executed, b.executed))"
