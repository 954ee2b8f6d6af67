# The spanning tree, and how it mends itself.
name: spanning-tree
description: |
  Three switches in a triangle. The spanning tree blocks one port, so that no frame goes round, and opens it
  when a link fails.

switches:
  core: { stp: { priority: 4096 } }
  east:
  west:
hosts: [alice, bob]

links:
  - [core, east]
  - [core, west]
  - [east, west]
  - [alice, east]
  - [bob, west]

script:
  - say: The switches elect a root, and block one port so that no frame goes round.
    view: map spanning tree
  - wait converged
  - core: show bridge
    expect: [{ isRoot: true }]
  - west: show stp
    expect: [{ port: east-west, state: blocking, role: alternate }]

  - say: So alice's frames to bob go round by the root.
    view: console
  - alice: why bob
    expect: { reached: true }

  - say: A link fails, and the blocked port takes over.
    view: map spanning tree
  - link core-west down
  - wait converged
  - west: show stp
    expect: [{ port: east-west, state: forwarding, role: root }]
  - alice: ping -c 2 bob
    expect: { received: 2 }

  - say: The link is mended, and the port is blocked again.
    view: map spanning tree
  - link core-west up
  - wait converged
  - west: show stp
    expect: [{ port: east-west, state: blocking }]
  - alice: ping -c 2 bob
    expect: { received: 2 }
