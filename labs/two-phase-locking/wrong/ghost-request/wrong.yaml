mistake: A transaction that aborts while it waits stays in the queue.
fails: [withdrawn]
edits:
  - { file: locks.ts, replace: "if (request) this.answer(request, false);", with: "" }
