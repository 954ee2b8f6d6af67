mistake: A proposer that restarts uses its old ballots again.
fails: [highest]
edits:
  - file: paxos.ts
    replace: "`${host.name}/${host.life}`"
    with: host.name
