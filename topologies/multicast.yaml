# Multicast by flooding and pruning.
# A camera streams to a group. PIM Dense Mode floods it everywhere, then prunes what no one watches.
#
#                     ┌─ north ─┐
#   camera ── core ───┤         ├── [hall] alice, bob
#              │      └─ south ─┘
#              └── annex ── [library] carol
name: multicast

routers:
  core: &router { ospf: true, pim: true }
  north: *router
  south: *router
  annex: *router

hosts:
  camera:
  alice:
  bob:
  carol:

lans:
  studio:
    members: [core, camera]
  hall:
    members: [north, south, alice, bob]
    igmp: { snooping: true }
  library:
    members: [annex, carol]

links:
  - [core, north]
  - [core, south]
  - [core, annex]

script:
  - say: alice joins a group. Nothing has been sent to it, so there is no tree yet.
    view: map multicast tree 239.1.1.1
  - alice: multicast join 239.1.1.1
  - wait converged

  - say: The first datagram is flooded, so it reaches the hall twice.
    view: map multicast tree 239.1.1.1
  - camera: multicast send -c 10 239.1.1.1
  - alice: multicast count --reset 239.1.1.1
    expect: { received: 10, duplicates: 1 }

  - say: An assert has left the hall to one router, and the other branches are pruned.
    view: map multicast tree 239.1.1.1
  - wait converged
  - run: show tree 239.1.1.1
    expect: [{ reached: [alice], pruned: [core-north, core-annex] }]

  - say: A new member has its branch grafted back.
    view: map multicast tree 239.1.1.1
  - carol: multicast why 239.1.1.1
    expect: { delivered: false, reason: carol has not joined 239.1.1.1 }
  - carol: multicast join 239.1.1.1
  - wait 1s
  - camera: multicast send -c 10 239.1.1.1
  - carol: multicast count 239.1.1.1
    expect: { received: 10, duplicates: 0 }
  - core: show mroute
    expect: [{ incoming: studio, outgoing: [core-south, core-annex] }]

  - say: The tree follows the unicast routes round a failure.
    view: map multicast tree 239.1.1.1
  - link core-south down
  - wait converged
  - alice: multicast count --reset 239.1.1.1
  - camera: multicast send -c 10 239.1.1.1
  - alice: multicast count 239.1.1.1
    expect: { received: 10, duplicates: 0 }

  - say: When its last member leaves, a branch is pruned again.
    view: map multicast tree 239.1.1.1
  - carol: multicast leave 239.1.1.1
  - wait converged
  - run: show tree 239.1.1.1
    expect: [{ reached: [alice], forwarding: [core-north, hall], pruned: [core-annex] }]
