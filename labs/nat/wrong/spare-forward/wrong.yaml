mistake: The forward of the example is left in, so the Internet reaches port 22 of shop.
fails: strangers
edits:
  - replace: "- { port: 80, to: \"shop:8080\" }"
    with: "- { port: 80, to: \"shop:8080\" }\n        - { port: 2222, to: \"shop:22\" }"
  - replace: "{ to: shop, protocol: tcp, port: 8080 }"
    with: "{ to: shop, protocol: tcp }"
