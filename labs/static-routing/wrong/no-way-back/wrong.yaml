mistake: plant has no route for the replies.
fails: sites
edits:
  - replace: "      default: [10.0.0.1, 10.0.0.5]\n"
    with: ""
