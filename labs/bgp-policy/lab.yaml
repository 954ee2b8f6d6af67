title: Make a provider's routes follow the money, with preferences and communities
track: networks
prerequisites: [bgp-peering]
order: 90

variants:
  10.2: { from: 20, to: 69 }

vary:
  NEW: { from: 70, to: 119 }
  MORE: { from: 120, to: 127 }
  OTHER: { from: 129, to: 250 }

keys:
  - routers isp bgp neighbors * import,export

setup: wait converged

stages:
  - name: Export
    checks:
      - id: no-transit
        title: The peer and the providers hear your routes and your customers', and no others
        points: 3
        hint: On export you cannot ask where a route came from, unless you tagged it on import.
        steps:
          - prime,spare,rival: show bgp neighbor isp received
            expect: [{ prefix: 10.0.0.0/16 }, { prefix: 10.1.0.0/16 }, { prefix: 10.2.0.0/16 }]
          - prime,spare,rival: show bgp neighbor isp received
            expect: { length: 3 }
      - id: customers
        title: Customers hear every route
        needs: no-transit
        hint: They pay for the whole Internet, and for each other.
        steps:
          - shop: show bgp
            expect: { length: 8 }
          - school: show bgp neighbor isp received
            expect: [{ prefix: 10.11.0.0/16 }, { prefix: 10.12.0.0/16 }, { prefix: 10.13.0.0/16 }, { prefix: 10.14.0.0/16 }]
          - link rival-school down
          - wait converged
          - pingall
      - id: by-origin
        title: What is exported depends on who sent a route, not on its prefix
        points: 3
        needs: no-transit
        hint: Anyone may add a prefix, or prepend. And school's is a customer's route only when it comes from school.
        explain: "isp: show bgp"
        steps:
          - school: set bgp networks [10.2.0.0/16, 10.__MORE__.0.0/16]
          - "shop,school: set bgp neighbors isp export [{ set: { prepend: 1 } }]"
          - wait converged
          - prime,spare,rival: show bgp neighbor isp received
            expect: { prefix: 10.__MORE__.0.0/16 }
          - shop: set bgp networks [10.1.0.0/16, 10.__NEW__.0.0/16]
          - far: set bgp networks [10.3.0.0/16, 10.__OTHER__.0.0/16]
          - link isp-school down
          - wait converged
          - prime,spare,rival: show bgp neighbor isp received
            expect: { prefix: 10.__NEW__.0.0/16, not: { prefix: 10.2.0.0/16 } }
          - prime,spare,rival: show bgp neighbor isp received
            expect: { not: { prefix: 10.__OTHER__.0.0/16 } }

  - name: Prefer
    checks:
      - id: customer-first
        title: A customer's route beats the peer's, even when it is longer
        points: 2
        hint: Which step of the decision comes before the AS path? It must hold for any customer and prefix, and the other route must stay in reserve.
        explain: "isp: show bgp 10.2.0.0/16"
        steps:
          - "school: set bgp neighbors isp export [{ set: { prepend: 4 } }]"
          - wait converged
          - alice: why carol
            expect: { reached: true, path: alice isp school carol }
          - isp: show bgp 10.2.0.0/16
            expect: { from: rival }
          - shop,rival: set bgp networks [10.__NEW__.0.0/16]
          - "shop: set bgp neighbors isp export [{ set: { prepend: 4 } }]"
          - wait converged
          - isp: show bgp 10.__NEW__.0.0/16
            expect: { from: shop, best: true }
      - id: peer-next
        title: The peer's route beats a provider's, even when it is longer
        points: 2
        hint: A route that no rule matches has local preference 100. The provider's route must stay in reserve. Only a customer's tag lowers a preference.
        explain: "isp: show bgp 10.13.0.0/16"
        steps:
          - rival: set bgp networks [10.13.0.0/16, 10.__NEW__.0.0/16]
          - "rival: set bgp neighbors isp export [{ set: { prepend: 4 } }]"
          - wait converged
          - isp: show bgp 10.13.0.0/16
            expect: &peer [{ from: rival, best: true }, { from: prime }]
          - isp: show bgp 10.__NEW__.0.0/16
            expect: *peer
          # The tag is a service for customers alone.
          - 'rival: set bgp neighbors isp export [{ set: { community: ["65000:40"] } }]'
          - wait converged
          - isp: show bgp 10.13.0.0/16
            expect: *peer

  - name: Keep spare idle
    checks:
      - id: outbound
        title: Nothing is sent through spare, however long the other paths are
        points: 2
        hint: Two providers need not have the same preference. Keep spare's routes in reserve. Only a customer's tag lowers a preference.
        steps:
          - 'prime: set bgp neighbors isp export [{ set: { prepend: 9, community: ["65000:40"] } }]'
          - wait converged
          - isp: show bgp
            expect: { from: spare, not: { from: spare, best: true } }
          - alice: why dave
            expect: { reached: true, path: alice isp prime relay far dave }
      - id: inbound
        title: Nothing arrives through spare
        points: 3
        hint: spare prefers its customers too, however long their paths. Your customers' prefixes draw traffic as well, and so do their new ones. spare must still hear them all.
        explain: "spare: show bgp 10.0.0.0/16"
        steps:
          - shop: set bgp networks [10.1.0.0/16, 10.__NEW__.0.0/16]
          - wait converged
          - spare: show bgp
            expect: { from: isp, not: { from: isp, best: true } }
          - pingall
      - id: failover
        title: spare takes over when the line to prime fails, and falls idle again afterwards
        points: 2
        needs: [outbound, inbound]
        hint: A route that is rejected cannot be a last resort.
        steps:
          - link isp-prime down
          - wait converged
          - pingall
          - link isp-prime up
          - wait converged
          - spare: show bgp
            expect: { not: { from: isp, best: true } }

  - name: A service
    checks:
      - id: last-resort
        title: A customer's route with 65000:40 is used only when there is no other
        points: 3
        needs: [no-transit, customer-first]
        hint: It must lose even to spare, whichever customer sends it. Only the first rule that matches is applied, so that rule must do all that is needed.
        explain: "isp: show bgp 10.2.0.0/16"
        steps:
          - 'school: set bgp neighbors isp export [{ set: { community: ["65000:40"] } }]'
          - link isp-rival down
          - link isp-prime down
          - wait converged
          - isp: show bgp 10.2.0.0/16
            expect: { from: spare, best: true }
          - link rival-school down
          - wait converged
          - dave: ping -c 1 carol
            expect: { received: 1 }
          - shop,far: set bgp networks [10.__NEW__.0.0/16]
          - 'shop: set bgp neighbors isp export [{ set: { community: ["65000:40"] } }]'
          - wait converged
          - isp: show bgp 10.__NEW__.0.0/16
            expect: { from: spare, best: true }

  - name: Questions
    checks:
      - id: lost-on
        title: At spare, your own announcement of 10.0.0.0/16 has "lost on" what? Use the words of `show bgp`.
        needs: inbound
        hint: "`show bgp PREFIX` names the step."
        steps: "spare: show bgp 10.0.0.0/16"
        answer: { where: { from: isp }, take: lostOn }
      - id: way-back
        title: With the line to prime down, which nodes does a packet from dave to bob pass, both included?
        needs: failover
        hint: Take the link down, wait until BGP has settled, and ask `why`.
        steps: [link isp-prime down, wait converged, "dave: why bob"]
        answer: { take: path }
