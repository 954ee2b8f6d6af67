mistake: A long wait is taken for a deadlock.
fails: [patience]
edits:
  - { file: locks.ts, replace: "    return promise;", with: "    this.host.after(1500, () => resolve(false));\n    return promise;" }
