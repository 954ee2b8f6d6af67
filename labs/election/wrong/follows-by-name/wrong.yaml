mistake: The IDs say whom to challenge, but of two leaders the higher name is followed.
fails: [recover]
edits:
  - file: elect.ts
    replace: "!outranks(leader, from)"
    with: "from >= leader"
