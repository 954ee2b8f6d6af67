mistake: All keys share one queue.
fails: other-keys
edits:
  - { file: coordinator.ts, replace: "lineOf(key);", with: "lineOf('all');", all: true }
