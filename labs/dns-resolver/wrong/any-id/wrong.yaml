mistake: The ID of a reply is not checked.
fails: forged
edits:
  - file: resolver.ts
    replace: "message.id === id && "
    with: ""
