mistake: A release lets in every request that fits the holders, even from behind a waiting writer.
fails: [order]
edits:
  - file: locks.ts
    replace: "      this.serve(lock);\n    }"
    with: "      for (const waiter of [...lock.queue]) {\n        if (this.blockers({ ...waiter, lock: { ...lock, queue: [] } }).length > 0) continue;\n        lock.holders.set(waiter.id, waiter.mode);\n        this.answer(waiter, true);\n      }\n    }"
