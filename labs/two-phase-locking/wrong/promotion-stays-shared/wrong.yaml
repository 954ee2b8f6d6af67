mistake: A promotion that had to wait is granted, but the lock is still noted as shared.
fails: [shared-promotion]
edits:
  - file: locks.ts
    replace: "      this.serve(lock);\n    }"
    with: "      const readers = [...lock.holders].filter(([, mode]) => mode === 'shared');\n      this.serve(lock);\n      for (const [reader] of readers) lock.holders.set(reader, 'shared');\n    }"
