mistake: A refused proposer tries again at once.
fails: duel
edits:
  - { file: paxos.ts, replace: "host.random.integer(0, 4 * settings.think)", with: "0" }
