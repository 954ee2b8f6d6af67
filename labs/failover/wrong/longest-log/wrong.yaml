mistake: The longest log wins, although its tail is an old primary's and was never acknowledged.
fails: twice
edits:
  - { file: manager.ts, replace: "b.progress.epoch - a.progress.epoch || ", with: "" }
