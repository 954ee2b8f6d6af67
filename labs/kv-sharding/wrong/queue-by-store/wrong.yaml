mistake: The keys of one store share a queue.
fails: others
edits:
  - { file: coordinator.ts, replace: "lineOf(key);", with: "lineOf(storeOf(key, datastores));", all: true }
