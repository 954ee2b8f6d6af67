mistake: The border routers leave the provider's address as the next hop, and OSPF does not know it.
fails: reach
edits:
  - { replace: "nextHopSelf: true", with: "nextHopSelf: false", all: true }
