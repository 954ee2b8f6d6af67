mistake: An LSA is ignored until its sender has said hello.
fails: [flood]
edits:
  - file: router.ts
    replace: "    const { origin, seq } = lsa;"
    with: "    if (!neighbours.has(iface)) return;\n    const { origin, seq } = lsa;"
