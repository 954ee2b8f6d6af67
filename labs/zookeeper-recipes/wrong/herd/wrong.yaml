mistake: Every waiter watches the holder, so each release wakes them all.
fails: herd
edits:
  - { file: worker.ts, replace: "line[place - 1]", with: "line[0]" }
