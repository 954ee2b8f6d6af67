mistake: A question that is not answered in 200 ms is asked again at once.
fails: [thrifty]
edits:
  - file: sync.ts
    replace: "deadline: 500"
    with: "deadline: 200"
  - file: sync.ts
    replace: "host.every(POLL, async () => {\n    steer();"
    with: "host.every(POLL, steer);\n  let asking = false;\n  host.every(POLL, async () => {\n    if (!asking) await ask();\n  });\n  async function ask(): Promise<void> {\n    asking = true;"
  - file: sync.ts
    replace: "time, roundTrip });\n  });"
    with: "time, roundTrip });\n    else await ask();\n    asking = false;\n  }"
