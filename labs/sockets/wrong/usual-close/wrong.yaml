mistake: The header `Connection` is known only in its usual spelling.
fails: [persist]
edits:
  - file: server.ts
    replace: request.headers.get('connection')?.toLowerCase() === 'close'
    with: "request.lines.includes('Connection: close')"
