mistake: prime's routes are lowered by the tag that is sold to customers, so spare wins.
fails: outbound
edits:
  - replace: "import: [{ set: { localPref: 80,"
    with: "import: [{ match: { community: \"65000:40\" }, set: { localPref: 40, community: [\"65000:1\"] } }, { set: { localPref: 80,"
