mistake: news may open nothing but web pages.
fails: public
edits:
  - replace: "- { out: uplink }"
    with: "- { in: dmz, out: uplink }\n        - { in: public, out: uplink, protocol: tcp, port: 80 }"
