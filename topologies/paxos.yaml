# Consensus by Paxos and Multi-Paxos.
# Paxos across three sites: one decree, two duelling proposers, and then a store on Multi-Paxos.
name: paxos

routers:
  core: { routes: { 10.1.0.0/24: 10.0.1.2, 10.2.0.0/24: 10.0.2.2, 10.3.0.0/24: 10.0.3.2 } }
  north: { routes: { 0.0.0.0/0: 10.0.1.1 } }
  east: { routes: { 0.0.0.0/0: 10.0.2.1 } }
  west: { routes: { 0.0.0.0/0: 10.0.3.1 } }

hosts: { s1: {}, s2: {}, s3: {}, alice: {}, bob: {} }

lans:
  site1: { subnet: 10.1.0.0/24, members: [north, s1] }
  site2: { subnet: 10.2.0.0/24, members: [east, s2] }
  site3: { subnet: 10.3.0.0/24, members: [west, s3] }
  office: { members: [core, alice, bob] }

links:
  - { members: { core: 10.0.1.1, north: 10.0.1.2 }, subnet: 10.0.1.0/30, delay: 5ms }
  - { members: { core: 10.0.2.1, east: 10.0.2.2 }, subnet: 10.0.2.0/30, delay: 5ms }
  - { members: { core: 10.0.3.1, west: 10.0.3.2 }, subnet: 10.0.3.0/30, delay: 5ms }

systems:
  paxos:
    proposers: [alice, bob]
    acceptors: [s1, s2, s3]
    learners: [alice, bob]
  multi-paxos:
    members: [s1, s2, s3]

script:
  - say: Once a value is chosen, every later proposer finds it, even with an acceptor gone.
    view: messages
  - alice: propose red
    expect: { chosen: red }
  - node s3 crash
  - bob: propose blue
    expect: { chosen: red }
  - node s3 restart

  - say: Two slow proposers that never back off keep outbidding each other.
    view: console
  - set systems paxos think 200ms
  - set systems paxos backoff 0
  - alice: propose tea --slot 2 --timeout 700ms &
  - wait 100ms
  - bob: propose coffee --slot 2 --timeout 600ms
    expect: { chosen: null }
  - s2: show log program

  - say: A random wait ends the duel.
    view: map paxos roles
  - set systems paxos backoff 500ms
  - alice: propose tea --slot 2 &
  - wait 100ms
  - bob: propose coffee --slot 2
    expect: { chosen: { not: null } }
  - wait jobs
  - show paxos

  - say: Multi-Paxos keeps one leader. Cut it off, and the other two go on without it.
    view: map multi-paxos roles
  - alice: put colour red
    expect: { outcome: ok }
  - run: show multi-paxos
    expect: { node: s1, role: leader }
  - partition s1 s2,s3
  - bob: cas colour red blue
    expect: { outcome: ok }
  - run: show multi-paxos
    expect: [{ node: s1, applied: 1 }, { role: leader, applied: 2 }]
  - alice: get colour
    expect: { value: blue }

  - say: Healed, it catches up.
    view: map multi-paxos roles
  - heal
  - s1: show multi-paxos
    expect: { role: follower, applied: ">= 3" }
    within: 10s

  - say: Through crashes, pauses and partitions, each slot keeps one value and the store is linearizable.
    view: map multi-paxos roles
  - workload --duration 5s --think 100ms --cas 20% &
  - chaos 5s --faults crashes,pauses,partitions --nodes s*
  - wait jobs
  - check consensus
  - check linearizable
