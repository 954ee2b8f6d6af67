mistake: Port 443 of news is opened as well.
fails: strangers
edits:
  - replace: "- { to: news, protocol: tcp, port: 80 }"
    with: "- { to: news, protocol: tcp, port: 80 }\n        - { to: news, protocol: tcp, port: 443 }"
