mistake: A replica's sums are overwritten by whatever message comes from it.
fails: [late]
edits:
  - file: replica.js
    replace: "  merge(theirs) {"
    with: "  merge(theirs, sender) {"
  - file: replica.js
    replace: "= Math.max(sums[replica] ?? 0, sum)"
    with: "= replica.startsWith(sender) ? sum : Math.max(sums[replica] ?? 0, sum)"
  - file: replica.js
    replace: "(theirs) => {\n  counter.merge(theirs.counter);"
    with: "(theirs, sender) => {\n  counter.merge(theirs.counter, sender);"
