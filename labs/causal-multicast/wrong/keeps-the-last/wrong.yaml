mistake: Only the latest message of each member is kept for the others.
fails: [orphan]
edits:
  - file: causal.ts
    replace: "log.push(data);"
    with: "log.splice(0, log.length, ...log.filter(({ sender }) => sender !== data.sender), data);"
