name: paxos-lab

hosts: { s1: {}, s2: {}, s3: {}, alice: {}, bob: {} }

lans:
  lan: { members: [s1, s2, s3, alice, bob], delay: 2ms }

systems:
  paxos:
    acceptors: [s1, s2, s3]
    proposers: [alice, bob]
    think: 100ms
    program: paxos.ts
