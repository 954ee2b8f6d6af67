mistake: When a waiter leaves the queue, the readers behind it are let in, whoever holds the lock.
fails: [withdrawn]
edits:
  - file: locks.ts
    replace: "    if (request) this.answer(request, false);"
    with: "    if (request) this.answer(request, false);\n    while (request?.lock.queue[0]?.mode === 'shared') {\n      request.lock.holders.set(request.lock.queue[0].id, 'shared');\n      this.answer(request.lock.queue[0], true);\n    }"
