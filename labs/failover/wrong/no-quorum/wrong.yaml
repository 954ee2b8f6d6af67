mistake: The best of those that answer is promoted, though a better one may be down.
fails: quorum
edits:
  - { file: manager.ts, replace: "set.members.length - 1", with: "1" }
