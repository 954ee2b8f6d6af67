name: raft-lab

hosts: { s1: {}, s2: {}, s3: {}, alice: {}, bob: {} }

lans:
  lan: { members: [s1, s2, s3, alice, bob], delay: 1ms }

systems:
  raft:
    members: [s1, s2, s3]
    heartbeat: 200ms
    timeout: 500ms
    program: raft.ts
