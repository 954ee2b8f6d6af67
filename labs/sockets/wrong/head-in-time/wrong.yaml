mistake: The time limit covers only the head of a response.
fails: [failures]
edits:
  - file: client.ts
    replace: "readResponse(connection: Connection)"
    with: "readResponse(connection: Connection, coming: ReturnType<typeof readHead>)"
  - file: client.ts
    replace: await readHead(connection)
    with: await coming
  - file: client.ts
    replace: host.timeout(deadline - host.clock.monotonic(), readResponse(connection))
    with: readResponse(connection, host.timeout(deadline - host.clock.monotonic(), readHead(connection)))
