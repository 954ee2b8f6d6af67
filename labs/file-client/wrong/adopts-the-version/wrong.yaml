mistake: After its own write, a client takes the new version for that of its other blocks. Another host's write may lie between.
fails: [fresh]
edits:
  - file: client.ts
    replace: "await server.write(open.file, open.position + done, data.subarray(done, done + TRANSFER));"
    with: "const at = open.position + done;\n        const attributes = await server.write(open.file, at, data.subarray(done, done + TRANSFER));\n        const copy = Object.assign(copies.get(open.file)!, attributes);\n        for (const [start, block] of copy.blocks) {\n          if (Math.abs(start - at) < TRANSFER || block.length < TRANSFER) copy.blocks.delete(start);\n        }"
  - file: client.ts
    replace: "      copies.delete(open.file);\n"
    with: ""
