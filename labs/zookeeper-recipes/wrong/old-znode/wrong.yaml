mistake: A restarted worker takes its old session's znode for its own.
fails: members
edits:
  - { file: worker.ts, replace: "?.ephemeralOwner === session.id", with: "" }
