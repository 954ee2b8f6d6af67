# Multicast by joining, with a rendezvous point.
# A camera streams to a group by PIM Sparse Mode. Members join towards the rendezvous point `core`, where the
# camera's router registers the stream. Each member's router then moves to the shortest path from the camera.
#
#                          ┌── core ──┬── annex ── [library] carol
#   camera ── [studio] ── west        │
#                          └─────── east ── [hall] alice, bob
name: multicast-sparse

routers:
  west: &router { ospf: true, pim: { rp: core } }
  core: { <<: *router, loopback: 10.255.0.1 }
  east: *router
  annex: *router

hosts:
  camera:
  alice:
  bob:
  carol:

lans:
  studio:
    members: [west, camera]
  hall:
    members: [east, alice, bob]
    igmp: { snooping: true }
  library:
    members: [annex, carol]

links:
  - [west, core]
  - [core, east]
  - [west, east]
  - [core, annex]

script:
  - say: A join builds the shared tree before any packet is sent.
    view: map multicast tree 239.1.1.1
  - alice: multicast join 239.1.1.1
  - wait converged
  - run: show tree 239.1.1.1
    expect: [{ source: '*', sender: core, forwarding: [core-east, hall] }]

  - say: The first datagrams go by the RP in registers. The rest take the short way, and nothing is flooded.
    view: map multicast tree 239.1.1.1
  - camera: multicast send -c 10 239.1.1.1
  - alice: multicast count --reset 239.1.1.1
    expect: { received: 10, duplicates: 0 }
  - wait converged
  - run: show tree 239.1.1.1
    expect: [{ sender: camera, forwarding: [studio, west-east, hall] }]
  - east: show mroute
    expect: [{ incoming: west-east, tree: source, prunedFromShared: true }]

  - say: The tree follows the unicast routes round a failure.
    view: map multicast tree 239.1.1.1
  - link west-east down
  - wait converged
  - alice: multicast why 239.1.1.1 camera
    expect: { delivered: true, path: [studio, west, west-core, core, core-east, east, hall] }

  - say: When the link is mended, the tree moves back.
    view: map multicast tree 239.1.1.1
  - link west-east up
  - wait converged
  - camera: multicast send -c 10 239.1.1.1
  - alice: multicast count 239.1.1.1
    expect: { received: 10, duplicates: 0 }

  - say: A source-specific group needs no RP. A join that names no source builds no tree.
    view: map multicast tree 232.1.1.1
  - carol: multicast join 232.1.1.1
  - wait 1s
  - carol: multicast why 232.1.1.1 camera
    expect: { delivered: false, reason: '232.1.1.1 is a source-specific group, so a join must name its source' }

  - say: Once carol names the source, the tree leads straight from it.
    view: map multicast tree 232.1.1.1
  - carol: multicast join 232.1.1.1 camera
  - wait 5s
  - camera: multicast send -c 10 232.1.1.1
  - carol: multicast count 232.1.1.1
    expect: { received: 10, duplicates: 0 }

  - say: Here is the same stream in each mode.
    view: console
  - run: compare multicast 239.1.1.1 camera alice
    expect:
      - { mode: dense, segments: 6, received: 100 }
      - { mode: sparse, registers: 2, received: 100 }
      - { mode: shared, segments: 4, received: 100 }
