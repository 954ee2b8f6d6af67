mistake: The acknowledgement is taken to name the last byte that came.
fails: [acknowledged]
edits:
  - file: answers.yaml
    replace: "acknowledged: __ACK__"
    with: "acknowledged: 109"
