mistake: A transaction that ends while it waits leaves the queue, but keeps the locks that it has.
fails: [withdrawn]
edits:
  - file: locks.ts
    replace: "    for (const lock of this.locks.values()) {"
    with: "    for (const lock of request ? [request.lock] : this.locks.values()) {"
