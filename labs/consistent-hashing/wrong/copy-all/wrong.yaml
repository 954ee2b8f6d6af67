mistake: Every key is read and written, also those that stay.
fails: thrifty
edits:
  - { file: rebalance.ts, replace: "if (storeOf(key) === store) continue;", with: "" }
  - { file: rebalance.ts, replace: "leftBehind.push", with: "if (storeOf(key) !== store) leftBehind.push" }
