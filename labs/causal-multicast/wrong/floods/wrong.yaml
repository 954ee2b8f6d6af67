mistake: Every member passes each message on to all the others.
fails: [thrifty]
edits:
  - { file: causal.ts, replace: "    log.push(data);", with: "    log.push(data);\n    if (data.sender !== host.name) messenger.sendAll(others, data);" }
