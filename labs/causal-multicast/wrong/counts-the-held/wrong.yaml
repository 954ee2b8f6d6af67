mistake: A multicast's vector also counts the messages that are still held back.
fails: [concurrent]
edits:
  - file: causal.ts
    replace: "const data: Data = { type"
    with: "for (const each of held) vector[each.sender] = Math.max(vector[each.sender], each.vector[each.sender]);\n      const data: Data = { type"
