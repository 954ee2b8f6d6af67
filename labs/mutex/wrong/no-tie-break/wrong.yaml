mistake: On equal times both members reply.
fails: [tie]
edits:
  - { file: lock.ts, replace: " || (mine === time && host.name < member)", with: "" }
