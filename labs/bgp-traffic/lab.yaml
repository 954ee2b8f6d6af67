title: Steer the traffic of an AS with two providers, in both directions
track: networks
prerequisites: [bgp-policy]
order: 95

variants:
  10.6: { from: 7, to: 250 }
  AS: [65010, 65120, 65230]
  LOW: [50, 70, 80]
  CACHE: [900, 2100, 3300]

# A list of today's prefixes must not do in place of a policy.
vary:
  NEW: { from: 1, to: 250 }
  RANGE: { shuffle: [18, 19] }

files: [r1/etc/frr/frr.conf, r2/etc/frr/frr.conf]
why: symptom

setup: wait 5s

stages:
  - name: Announce the block
    checks:
      - id: reach
        title: staff and dorm reach web, video and phone
        points: 2
        hint: FRR exchanges nothing with another AS in a direction that has no policy. Is there a route to the whole block to announce?
        steps: pingall staff dorm web video phone
      - id: only-ours
        title: Each provider hears the block on each link, and no other prefix but 10.6.1.0/24
        points: 3
        needs: reach
        hint: What you learn from one provider is passed to the other, unless a filter stops it. Say what may go out, and not what may not.
        steps:
          - world: ip route add blackhole 198.18.__NEW__.0/24; vtysh -c "configure terminal" -c "router bgp 64504" -c "network 198.18.__NEW__.0/24"
          - wait 2s
          - main: show bgp neighbor 203.0.113.2 received
            expect: &ours
              prefix: 10.6.0.0/22
              every: { prefix: { inside: 10.6.0.0/22, not: 10.6.0.0/24 } }
          - main: show bgp neighbor 203.0.113.6 received
            expect: *ours
          - backup: show bgp neighbor 203.0.113.10 received
            expect: *ours
          - main,backup: show route 10.6.0.10
            expect: { prefix: 10.6.0.0/22 }

  - name: The way out
    checks:
      - id: out
        title: Packets for web and phone leave by the fibre, or else by the copper
        points: 3
        needs: reach
        hint: The radio has the shortest AS paths. Which attribute is compared before those, and is passed on to core?
        explain: "core,r2: show bgp 198.51.100.0/24"
        steps:
          - core: show route 198.51.100.10
            expect: { nextHops: { every: { dev: eth2 } } }
          - staff: why phone
            expect: { path: staff core r1 main transit world backup phone }
          - link fibre down
          - wait 3s
          - staff: why web
            expect: { path: staff core r2 main transit world web }
          - staff: why phone
            expect: { path: staff core r2 main transit world backup phone }
      - id: caches
        title: Packets for backup's caches leave by the radio, even for a new cache, and those for its other networks do not
        points: 2
        needs: out
        hint: backup may add a cache or another network at any time. What do all the routes to its caches have in common?
        explain: "r2: show bgp 192.0.2.0/24"
        steps:
          - staff: why video
            expect: { path: staff core r2 backup video }
          - backup: ip address add 198.__RANGE1__.__NEW__.1/24 dev eth2; vtysh -c "configure terminal" -c "router bgp 64502" -c "network 198.__RANGE1__.__NEW__.0/24 route-map CACHE"
          - backup: ip address add 198.__RANGE2__.__NEW__.1/24 dev eth3; vtysh -c "configure terminal" -c "router bgp 64502" -c "network 198.__RANGE2__.__NEW__.0/24"
          - wait 2s
          - staff: why 198.__RANGE1__.__NEW__.1
            expect: { path: staff core r2 backup }
          - staff: why 198.__RANGE2__.__NEW__.1
            expect: { path: staff core r1 main transit world backup }

  - name: The way in
    checks:
      - id: by-fibre
        title: main sends its packets for staff by the fibre alone
        points: 2
        needs: only-ours
        hint: main hears two routes that are equally good, and uses both. What can you tell a neighbour about its ways into your AS?
        explain: "main: show bgp 10.6.0.0/22"
        steps:
          - main: show route 10.6.0.10
            expect: { nextHops: { every: { dev: eth0 } } }
      - id: from-world
        title: web's packets for staff come through main, by the fibre or else by the copper
        points: 2
        needs: by-fibre
        hint: world sees neither your local preference nor your MED. What does it compare?
        explain: "world: show bgp 10.6.0.0/22"
        steps:
          - web: why staff
            expect: { path: web world transit main r1 core staff }
          - link fibre down
          - wait 3s
          - web: why staff
            expect: { path: web world transit main r2 core staff }
      - id: from-backup
        title: Even phone's packets for staff come through main
        points: 2
        needs: by-fibre
        hint: backup decides before it looks at the length of a path. Read what it offers its customers. And does world tell it of another way?
        explain: "backup: show bgp 10.6.0.0/22"
        steps:
          - phone: why staff
            expect: &through-main { path: phone backup world transit main r1 core staff }
      - id: halls
        title: The packets of web and phone for dorm come by the radio
        points: 2
        needs: from-world
        hint: One rule of forwarding comes before all of BGP's attributes. What is meant for the block must not be done to this route.
        explain: "world,backup: show bgp 10.6.1.0/24"
        steps:
          - web: why dorm
            expect: { path: web world backup r2 core dorm }
          - phone: why dorm
            expect: { path: phone backup r2 core dorm }

  - name: Failures
    checks:
      - id: any-failure
        title: All hosts reach each other 15 s after any one failure
        points: 3
        needs: only-ours
        hint: Each link must be able to carry everything. A router that cannot reach the campus must stop announcing it.
        faults:
          - link radio down
          - link main_transit down
          - link core_r* down
          - [link fibre down, link copper down]
        steps: &all-reach [wait 15s, pingall staff dorm web video phone]
      - id: silent
        title: So they do 15 s after a link goes silent, or a border router crashes
        points: 2
        needs: any-failure
        hint: Such a failure is noticed only when the hold time runs out. A session uses the lower of the hold times of its two ends.
        faults:
          - node r* crash
          - link radio set loss=100%
          - [link fibre down, wait 1s, link copper set loss=100%]
        steps: *all-reach
      - id: back-again
        title: When main is repaired, the packets for staff return to it
        points: 2
        needs: [from-world, from-backup]
        hint: While main was away, world learned the way through backup. What would make it change its mind?
        explain: "world,backup: show bgp 10.6.0.0/22"
        steps:
          - link main_transit down
          - wait 5s
          - link main_transit up
          - phone: why staff
            expect: *through-main
            within: 30s
