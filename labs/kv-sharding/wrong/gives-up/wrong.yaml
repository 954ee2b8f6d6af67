mistake: A store that has not answered for half a minute is given up.
fails: [store-down]
edits:
  - file: coordinator.ts
    replace: "      await host.sleep(200);"
    with: "      if (host.clock.monotonic() - began > 30_000) return;\n      await host.sleep(200);"
  - file: coordinator.ts
    replace: "    while ((await ask"
    with: "    const began = host.clock.monotonic();\n    while ((await ask"
