mistake: A request is sent only once.
fails: [restart]
edits:
  - { file: client.ts, replace: "'at-least-once'", with: "'maybe'" }
