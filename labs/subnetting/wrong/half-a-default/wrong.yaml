mistake: core's default route is replaced by one that holds only half of the Internet.
fails: summary
edits:
  - replace: "      default: isp"
    with: "      128.0.0.0/1: isp"
