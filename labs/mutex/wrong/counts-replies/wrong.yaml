mistake: A member that dies counts as one more reply, even if it has replied already.
fails: [slow]
edits:
  - file: lock.ts
    replace: "awaited.delete(member);"
    with: "if (!awaited.delete(member)) awaited.delete([...awaited][0]);"
