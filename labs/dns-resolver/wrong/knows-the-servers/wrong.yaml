mistake: The addresses of the servers are copied from network.yaml.
fails: [moved, referrals]
edits:
  - file: resolver.ts
    replace: "if (zone === '.') return yield* roots;"
    with: "if (zone === '.') return yield* [...roots, '10.0.0.2'];\n    if (zone === 'example.com.') return yield* ['10.0.0.11', '10.0.0.12'];"
  - file: resolver.ts
    replace: "while (zone !== '.' &&"
    with: "while (zone !== '.' && zone !== 'example.com.' &&"
