mistake: plant drops all of the company's block that it has no longer route for.
fails: failures
edits:
  - replace: "10.2.0.0/22: blackhole"
    with: "10.0.0.0/8: blackhole\n      10.1.0.0/16: [10.0.0.1, 10.0.0.5]"
