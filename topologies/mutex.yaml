# Distributed mutual exclusion, and what a crash does.
# Five members on three sites share one lock.
#
#   ann, ben ── west ──5ms── mid ──10ms── east ── dan, eve
#                             │
#                            cat
name: mutex

routers:
  west: { ospf: true }
  mid: { ospf: true }
  east: { ospf: true }

hosts: { ann: {}, ben: {}, cat: {}, dan: {}, eve: {} }

lans:
  west-site: { members: [west, ann, ben] }
  mid-site: { members: [mid, cat] }
  east-site: { members: [east, dan, eve] }

links:
  - { members: [west, mid], delay: 5ms }
  - { members: [mid, east], delay: 10ms }

systems:
  mutex:
    algorithm: ricart-agrawala
    members: [ann, ben, cat, dan, eve]

script:
  - wait converged
  - say: While ann is inside, she puts off her reply to eve.
    view: messages
  - ann: lock
  - eve: lock --hold 10ms &
  - wait 1s
  - ann: show lock
    expect: { deferred: [eve] }

  - say: When ann leaves, she sends that reply, and eve enters.
    view: messages
  - ann: unlock
  - wait jobs

  - say: Each entry costs 2(N-1) = 8 messages.
    view: console
  - run: workload mutex --ops 20
    expect: { ok: 20, messagesPerEntry: 8 }
  - check mutex

  - say: The same workload on each algorithm.
    view: console
  - run: compare mutex --ops 20
    expect:
      - { algorithm: central, messagesPerEntry: 3, broken: [] }
      - { algorithm: token-ring, broken: [] }
      - { algorithm: ricart-agrawala, messagesPerEntry: 8, broken: [] }
      - { algorithm: lamport, messagesPerEntry: 12, broken: [] }

  - say: One crash blocks Ricart-Agrawala, which needs every member's reply.
    view: map mutex
  - node dan crash
  - ben: lock --timeout 40s
    expect: { entered: false }
  - run: check mutex
    expect: { properties: { exclusion: true, liveness: false } }

  - say: The token ring skips dan, and makes a new token when cat dies with the old one.
    view: console
  - set systems mutex algorithm token-ring
  - cat: lock
    expect: { entered: true }
  - node cat crash
  - ben: lock --hold 10ms
    expect: { entered: true }
  - check mutex
