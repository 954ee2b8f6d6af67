mistake: The cache outlives an open in mode w.
fails: [descriptors]
edits:
  - file: client.ts
    replace: "      await copyOf(file, 0);"
    with: "      if (mode !== 'w') await copyOf(file, 0);"
