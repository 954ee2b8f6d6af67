mistake: alice reaches the servers by TCP alone.
fails: office
edits:
  - replace: "{ in: office }"
    with: "{ in: office, protocol: tcp }"
