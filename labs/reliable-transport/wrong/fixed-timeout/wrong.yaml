mistake: The timeout is always 300 ms.
fails: [far, back-off]
edits:
  - { file: transport.ts, replace: "this.roundTrip.timeout * 2 ** tries++", with: "(tries++, 300)" }
