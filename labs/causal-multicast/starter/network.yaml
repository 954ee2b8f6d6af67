# Four members, with a cable between each pair, so that any one path can be made slow.
name: causal-multicast

hosts:
  ann:
  bob:
  cat:
  dan:

links:
  - { members: [ann, bob], delay: 2ms }
  - { members: [ann, cat], delay: 2ms }
  - { members: [ann, dan], delay: 2ms }
  - { members: [bob, cat], delay: 2ms }
  - { members: [bob, dan], delay: 2ms }
  - { members: [cat, dan], delay: 2ms }

systems:
  group:
    members: [ann, bob, cat, dan]
    delivery: reliable
    order: causal
    program: causal.ts

script:
  - link ann-cat set delay=150ms
  - ann: group send question
  - wait 30ms
  - bob: group send answer
  - wait 2s
  - cat: show deliveries
  - check group
