mistake: When a put is done, all that the journal has for its key is deleted, later puts too.
fails: [crash]
edits:
  - file: coordinator.ts
    replace: "journal.delete(String(seq));"
    with: "for (const [number, [other]] of [...journal]) if (other === key) journal.delete(number);"
