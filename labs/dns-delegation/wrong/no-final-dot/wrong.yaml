mistake: The origin is added to names that were meant to be whole.
fails: [mail, shop]
edits:
  - { file: example.com.zone, replace: "10 mail", with: "10 mail.example.com" }
  - { file: example.com.zone, replace: "provider.net.", with: "provider.net" }
