mistake: The shop's address is copied, and will go stale, where its zone should be delegated.
fails: shop
edits:
  - { file: example.com.zone, replace: "NS      ns.provider.net.", with: "A       192.0.2.30" }
