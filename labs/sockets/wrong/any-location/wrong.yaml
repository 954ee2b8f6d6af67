mistake: Any response with a `Location` is taken for a redirect.
fails: [redirect]
edits:
  - file: client.ts
    replace: "![301, 302].includes(page.status) || "
    with: ""
