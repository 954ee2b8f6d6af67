mistake: The proposer takes the first accepted value that it hears of, not the one with the highest ballot.
fails: highest
edits:
  - { file: paxos.ts, replace: "found.sort((a, b) => compareStamps(b.ballot, a.ballot));", with: "" }
