mistake: Two znodes are taken for a quorum, though only one server has answered the fence.
fails: [quorum]
edits:
  - file: manager.ts
    replace: "fenced.length < set.members.length - 1"
    with: "live.length < set.members.length - 1 || fenced.length === 0"
