mistake: A waiter keeps reading the line, and sets no watch.
fails: [config, lock]
edits:
  - file: worker.ts
    replace: "    await untilGone(zk, `${path}/${line[place - 1]}`);"
    with: "    await pause();"
  - file: worker.ts
    replace: "/** Reads again each"
    with: "let pause: () => Promise<void>;\n\n/** Reads again each"
  - file: worker.ts
    replace: "  let held = '';"
    with: "  let held = '';\n  pause = () => host.sleep(100);"
