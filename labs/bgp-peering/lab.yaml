title: Connect a company to two providers, with eBGP, iBGP and route reflectors
track: networks
prerequisites: [ospf-basics]
order: 80

variants:
  172.20.255: { from: 4, to: 254 }

vary:
  NEW: { from: 11, to: 99 }

keys:
  - routers north,south,sales,works,depot bgp

setup: wait converged

stages:
  - name: The border
    checks:
      - id: sessions
        title: The sessions with both providers are up
        points: 2
        hint: Each end lists the other, and checks the AS number in its OPEN. `show bgp summary` says why a session is down.
        explain: "north,south: show bgp summary"
        steps:
          - alpha: show bgp neighbor north
            expect: { state: Established }
          - beta: show bgp neighbor south
            expect: { state: Established }
      - id: announce
        title: Each provider hears 172.20.0.0/16 from you, and nothing else
        points: 3
        needs: sessions
        hint: Originate the one prefix rather than all that OSPF knows. Unless told otherwise, BGP passes on whatever it learns, and the providers keep adding prefixes.
        explain: "north: show bgp neighbor alpha advertised"
        steps:
          - alpha: set bgp networks [192.0.2.0/24, __NEW__.1.0.0/16]
          - beta: set bgp networks [198.51.100.0/24, __NEW__.2.0.0/16]
          - wait converged
          - alpha: show bgp neighbor north received
            expect: { length: 1, prefix: 172.20.0.0/16 }
          - beta: show bgp neighbor south received
            expect: { length: 1, prefix: 172.20.0.0/16 }

  - name: The inside
    checks:
      - id: reach
        title: Every host reaches every other
        points: 3
        needs: sessions
        hint: Each router on the way needs the route, and a route is of no use to a router that cannot reach its next hop.
        steps: pingall
      - id: exits
        title: Traffic leaves by the provider that the server is attached to
        points: 2
        needs: reach
        hint: The shorter AS path wins, but only at a router that has heard it. Do the border routers hear each other?
        explain: "north,south: show bgp"
        steps:
          - north,sales,works,depot: show bgp 198.51.100.0/24
            expect: { best: true, asPath: { length: 1 } }
          - south,sales,works,depot: show bgp 192.0.2.0/24
            expect: { best: true, asPath: { length: 1 } }
          - alice: why video
            expect: { reached: true, path: alice sales works south beta video }
      - id: few-sessions
        title: The small routers are in AS 65010, with at most two sessions each
        points: 2
        needs: reach
        hint: A full mesh would give each four. Let the border routers reflect.
        steps:
          - sales,works,depot: show bgp summary
            expect: { length: "<= 2" }
          - sales,works,depot: show config
            expect: { bgp: { asn: 65010 } }

  - name: Failures
    checks:
      - id: links
        title: Every host stays online when any one link fails
        points: 2
        needs: reach
        hint: Both border routers must announce the prefix, and both must tell the inside what they hear.
        faults: link north-*,south-*,sales-works down
        steps: [wait converged, pingall alice bob dave news, pingall alice video]
      - id: routers
        title: Every host stays online when either border router fails
        points: 2
        needs: reach
        hint: A client of one reflector knows nothing once that reflector is gone.
        faults: node north,south crash
        steps:
          - wait converged
          - alice,bob,dave: ping -c 1 news
            expect: { received: 1 }
          - alice,bob,dave: ping -c 1 video
            expect: { received: 1 }
      - id: silence
        title: A line that goes silent is given up within 20 s
        points: 2
        needs: reach
        hint: With carrier still there, only the hold timer ends a session. The two ends use the lower of their values.
        # The worst moment is just after a message, which starts the hold timer again.
        faults:
          - [wait 3s, "alpha: set bgp networks [192.0.2.0/24, __NEW__.1.0.0/16]", wait 300ms, link north-alpha set loss=100%]
          - [wait 3s, "beta: set bgp networks [198.51.100.0/24, __NEW__.2.0.0/16]", wait 300ms, link south-beta set loss=100%]
        steps:
          - wait 20s
          - news,video: ping -c 1 alice
            expect: { received: 1 }

  - name: Questions
    checks:
      - id: next-hop
        title: What is the BGP next hop of sales's best path to 198.51.100.0/24?
        needs: exits
        hint: It is no neighbour of sales. Compare `show bgp` with `show route`.
        steps: "sales: show bgp 198.51.100.0/24"
        answer: { where: { best: true }, take: nextHop }
      - id: detour
        title: With north-alpha down, what is the AS path of alpha's best route to 172.20.0.0/16?
        needs: links
        hint: Each AS puts its own number in front as the route leaves it.
        steps: [link north-alpha down, wait converged, "alpha: show bgp 172.20.0.0/16"]
        answer: { where: { best: true }, take: asPath }
