mistake: A server without glue is passed over.
fails: glueless
edits:
  - file: resolver.ts
    replace: "if (addresses.length === 0) addresses"
    with: "if (false) addresses"
