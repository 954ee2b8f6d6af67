mistake: Every port of the public server is open.
fails: strangers
edits:
  - { replace: "news, protocol: tcp, port: 80", with: "news" }
