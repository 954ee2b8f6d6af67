mistake: Snooping is trusted to keep guests out, but it serves whoever joins.
fails: guests
edits:
  - { replace: "    pim: false\n  barn", with: "    igmp: { snooping: true }\n  barn" }
