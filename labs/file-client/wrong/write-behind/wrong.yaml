mistake: A write returns at once, and is sent a moment later.
fails: [shared, through]
edits:
  - file: client.ts
    replace: "        await server.write(open.file, open.position + done, data.subarray(done, done + TRANSFER));"
    with: "        const position = open.position + done;\n        host.after(5, () => server.write(open.file, position, data.subarray(done, done + TRANSFER)));"
