mistake: The four LANs are translated, and not the rest of 10.0.0.0/8.
fails: internet
edits:
  - replace: "inside: [10.0.0.0/8]"
    with: "inside: [10.1.1.0/24, 10.2.1.0/24, 10.3.1.0/24, 10.4.1.0/24]"
