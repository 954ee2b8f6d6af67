mistake: Members are ranked by their names.
fails: [ids]
edits:
  - { file: elect.ts, replace: "ids.get(a)! > ids.get(b)!", with: "a > b" }
