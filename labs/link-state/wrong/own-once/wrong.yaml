mistake: The router's own LSA is sent only once.
fails: [all-reliable]
edits:
  - file: router.ts
    replace: "if (now() - sentAt >= RESEND_INTERVAL)"
    with: "if (origin !== host.name && now() - sentAt >= RESEND_INTERVAL)"
