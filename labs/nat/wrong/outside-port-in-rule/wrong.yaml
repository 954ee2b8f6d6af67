mistake: The firewall's rule names the port as the Internet sees it.
fails: forward
edits:
  - { replace: "tcp, port: 8080", with: "tcp, port: 80" }
