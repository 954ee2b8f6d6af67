mistake: The leader answers a get from its own store, without asking whether it still leads.
fails: partition
edits:
  - file: raft.ts
    replace: "    return new Promise<Answer>("
    with: "    if (command.op === 'get') return { done: true, result: store.perform(command) };\n    return new Promise<Answer>("
