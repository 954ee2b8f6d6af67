mistake: The header is copied as it stands.
fails: [password]
edits:
  - file: answers.yaml
    replace: "__WORD____PIN__"
    with: "YWRhOndhbG51dDEwMA=="
