mistake: The requests reach the server, but its answers have no route to the guests' relay.
fails: guests
edits:
  - { replace: ", 10.0.2.0/29: west", with: "" }
