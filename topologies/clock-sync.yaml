# Clock synchronisation.
# Wrong clocks, put right by Cristian's algorithm and by NTP.
#
#   [vault] gps1, gps2, liar, master ── core ──10ms── edge ── [office] ann, ben, relay, twin, desk
#                                       │  │
#                                    10ms  30ms
#                                       │  │
#                                      remote ── [outpost] far
#
# far's packets go by the slow link, and its answers come by the fast one.
name: clock-sync

routers:
  core: { ospf: true }
  edge: { ospf: true }
  remote: { ospf: true }

hosts:
  gps1: { services: { ntp: { reference: true } } }
  gps2: { services: { ntp: { reference: true } } }
  liar: { clock: { offset: 3s }, services: { ntp: { reference: true } } }
  relay:
    clock: { offset: 800ms, drift: 80ppm }
    services: { ntp: { servers: [gps1, gps2, liar], peers: [twin], multicast: true } }
  twin:
    clock: { offset: -300ms, drift: -40ppm }
    services: { ntp: { servers: [gps2], peers: [relay] } }
  desk:
    clock: { offset: 500ms, drift: 20ppm }
    services: { ntp: { listen: true } }
  master: {}
  ann: { clock: { offset: 250ms, drift: 100ppm } }
  ben: { clock: { offset: -400ms, drift: -60ppm } }
  far: { clock: { offset: 100ms } }

lans:
  vault: { members: [core, gps1, gps2, liar, master] }
  office: { members: [edge, ann, ben, relay, twin, desk] }
  outpost: { members: [remote, far] }

links:
  - { members: [core, edge], delay: 10ms }
  - { name: fast, members: { core: auto, remote: { ospf: { cost: 100 } } }, delay: 10ms }
  - { name: slow, members: { core: { ospf: { cost: 100 } }, remote: auto }, delay: 30ms }

systems:
  clocks:
    algorithm: cristian
    server: master
    members: [ann, ben, far]

script:
  - say: Every clock starts wrong, and drifts. Each is put right over the network.
    view: console
  - wait converged
  - wait 3m
  - show clocks plot --on relay,twin,desk

  - say: Half the difference between far's two routes, (30ms - 10ms) / 2, stays in its clock.
    view: map clock error
  - run: show clocks
    expect: [{ node: far, error: '> 9.99 < 10.01', bound: '> 20' }]

  - say: The routes of ann and ben are the same both ways, and their clocks stay within 2 ms of the true time.
    view: map clock error
  - check clocks --on ann,ben --within 2ms --over 1m

  - say: Between two corrections each clock drifts away again.
    view: console
  - show clocks plot --last 1m

  - say: NTP asks three servers, and outvotes the false ticker.
    view: console
  - relay: show ntp
    expect: { stratum: 2, sources: [{ source: liar, state: falseticker }] }

  - say: desk only listens to what relay sends to all. NTP never sets a clock back.
    view: messages udp ntp desk
  - desk: show ntp
    expect: { stratum: 3, sources: [{ mode: multicast, state: selected }] }
  - check clocks accuracy monotonic --on relay,twin,desk --within 1ms --over 1m

  - say: When twin loses its server, it takes the time from its peer, a stratum lower.
    view: map clock error
  - node gps2 crash
  - twin: show ntp
    expect: { stratum: 3, source: relay }
    within: 5m

  - say: Here are the algorithms side by side, on the same clocks.
    view: console
  - run: compare clocks --within 15ms
    expect:
      - { algorithm: ask, broken: [monotonic] }
      - { algorithm: ntp, broken: [] }
