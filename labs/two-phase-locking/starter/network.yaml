#   ann, ben, cat, dan ── [office] 2ms ── bank
name: two-phase-locking

hosts: { ann: {}, ben: {}, cat: {}, dan: {}, bank: {} }

lans:
  office: { members: [ann, ben, cat, dan, bank], delay: 2ms }

systems:
  transactions:
    members: [bank]
    program: server.ts

script:
  - workload bank --accounts 4 --ops 30
  - check transactions
