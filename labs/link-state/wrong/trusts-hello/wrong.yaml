mistake: The router's own links are used even if the neighbour does not list them.
fails: [mutual]
edits:
  - file: router.ts
    replace: database.get(next)?.links[router] !== undefined
    with: "router === root ? database.has(next) : database.get(next)?.links[router] !== undefined"
