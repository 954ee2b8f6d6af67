mistake: The cameras lie inside the upper half of lab, where no host is yet.
fails: block
edits:
  - replace: "1.224/28"
    with: "1.176/28"
