title: Defend a prefix against hijacks, forged origins and route leaks
track: networks
prerequisites: [bgp-policy]
order: 100

variants:
  100.64: { from: 67, to: 127 }

vary:
  ANY: { from: 17, to: 250 }
  FORGER: { from: 64700, to: 64999 }
  PART: { from: 1, to: 15 }

keys:
  - routers bank bgp networks
  - routers metro bgp neighbors * import

stages:
  - name: The bank
    checks:
      - id: more-specific
        title: dave reaches the bank, whichever part of its prefix mallory announces
        points: 3
        hint: core prefers its customer's route only among routes to the very same prefix.
        explain: "core: show bgp"
        steps:
          - mallory: set bgp networks [198.18.0.0/23, 198.18.0.0/24, 198.18.1.0/24, 198.18.2.0/24, 198.18.3.0/24]
          - wait converged
          - dave: curl http://198.18.1.10/
            expect: { body: { contains: the bank } }
          - core: show bgp
            expect: { not: { from: lax, best: true, prefix: { inside: 198.18.0.0/22, not: 198.18.0.0/23 } } }
      - id: modest
        title: The bank announces its /22, and at most five prefixes, all its own
        needs: more-specific
        hint: Each prefix takes room in every router of the Internet.
        steps:
          - wait converged
          - harbor: show bgp neighbor bank received
            expect: { length: "<= 5", prefix: 198.18.0.0/22, every: { prefix: { inside: 198.18.0.0/22 } } }

  - name: The customer
    checks:
      - id: customer-hijack
        title: shady cannot announce what is not its own
        points: 2
        hint: List what a customer may announce, and reject the rest. A list of what it may not is never complete.
        explain: "metro: show bgp"
        steps:
          - shady: set bgp networks [100.64.0.0/20, 203.0.113.0/24, 100.64.16.0/24, 100.64.0.0/19, 100.64.1.0/25, 9.__ANY__.0.0/16]
          - wait converged
          - metro: show bgp
            expect: { from: shady, prefix: 100.64.0.0/20 }
          - metro: show bgp neighbor shady rejected
            expect:
              - { prefix: 203.0.113.0/24 }
              - { prefix: 100.64.16.0/24 }
              - { prefix: 100.64.0.0/19 }
              - { prefix: 100.64.1.0/25 }
              - { prefix: 9.__ANY__.0.0/16 }
      - id: customer-served
        title: All that the registry allows shady and kiosk is accepted, from its owner alone
        points: 2
        needs: customer-hijack
        hint: A customer has customers too, and may split its prefix or prepend. Each prefix has one rightful origin, and a longest part.
        explain: "metro: show bgp neighbor shady rejected"
        steps:
          - shady: set bgp networks [100.64.0.0/20, 100.64.0.0/21, 100.64.__PART__.0/24]
          - "shady: set bgp neighbors metro export [{ set: { prepend: 2 } }]"
          - "kiosk: set bgp neighbors shady export [{ set: { prepend: 1 } }]"
          - kiosk: set bgp networks [100.65.0.0/24, 100.64.0.0/24, 100.65.0.0/25, 100.65.1.0/24]
          - wait converged
          - metro: show bgp neighbor shady rejected
            expect: [{ prefix: 100.64.0.0/24 }, { prefix: 100.65.0.0/25 }, { prefix: 100.65.1.0/24 }]
          - metro: show bgp neighbor shady rejected
            expect: { length: 3 }
          - shady: set bgp networks [100.65.0.0/24]
          - wait converged
          - metro: show bgp neighbor shady rejected
            expect: { prefix: 100.65.0.0/24 }
      - id: leak
        title: When shady leaks the routes of lax, metro does not use them
        points: 2
        needs: customer-hijack
        hint: A leaked route has its true origin and a true path. It is wrong only in coming from a customer.
        explain: "metro: show bgp"
        steps:
          - shady: set bgp neighbors metro relation customer
          - wait converged
          - alice: why carol
            expect: { reached: true, path: alice metro lax carol }
          - metro: show bgp
            expect: { not: { from: shady, asPath: [64530] } }

  - name: The peer
    checks:
      - id: origin
        title: alice reaches the bank when another AS announces its prefix, or a part of it
        points: 3
        needs: more-specific
        hint: A peer's route beats the provider's true one. Who may originate the bank's addresses, and in how small parts?
        explain: "metro: show bgp 198.18.1.10"
        steps:
          - mallory: set bgp networks [198.18.0.0/22, 198.18.0.0/23, 198.18.1.0/24, 198.18.3.0/24]
          - wait converged
          - metro: show bgp
            expect: { not: { from: lax, asPath: [64666] } }
          - alice: curl http://198.18.1.10/
            expect: { body: { contains: the bank } }
          - lax: set bgp networks [198.18.1.0/24, 198.18.1.0/25]
          # The bank's provider is not its owner, and a true path does not excuse a part that is too long.
          - harbor: set bgp networks [198.18.2.0/24]
          - harbor: set bgp neighbors bank import []
          - bank: set bgp networks [198.18.0.0/22, 198.18.2.128/25]
          - wait converged
          - metro: show bgp neighbor lax rejected
            expect: [{ prefix: 198.18.1.0/24 }, { prefix: 198.18.1.0/25 }, { prefix: 198.18.2.0/24 }, { prefix: 198.18.2.128/25 }]
      - id: forged
        title: alice reaches the bank when mallory forges its AS number
        points: 3
        needs: origin
        hint: The registry also says who the bank's providers are. A forger may have any AS number.
        explain: "metro: show bgp 198.18.1.10"
        steps:
          - mallory: set bgp asn __FORGER__
          - ghost: set bgp networks [198.18.0.0/22, 198.18.1.0/24, 198.18.2.0/24]
          - wait converged
          - metro: show bgp
            expect: { not: { from: lax, asPath: [__FORGER__] } }
          - alice: curl http://198.18.1.10/
            expect: { body: { contains: the bank } }
      - id: honest
        title: Honest routes through lax are still used, the bank's too
        points: 2
        needs: origin
        hint: Reject the lie, not the neighbour. Any AS on an honest path may repeat its own number.
        explain: "metro: show bgp neighbor lax rejected"
        steps:
          - mallory: set bgp networks [100.66.0.0/24]
          - "bank: set bgp neighbors harbor export [{ set: { prepend: 1 } }]"
          - wait converged
          - metro: show bgp neighbor lax rejected
            expect: []
          - alice: why 198.18.1.10
            expect: { reached: true, path: alice metro lax harbor bank vault }
      - id: bogons
        title: No default route and no private addresses are taken from lax
        points: 2
        hint: A bare prefix in a rule matches only itself. A private prefix may have any length. RFC 1918 has three blocks, and the addresses beside them are public.
        steps:
          - mallory: set bgp networks [0.0.0.0/0, 10.__ANY__.0.0/16, 172.16.0.0/12, 172.31.__ANY__.0/24, 192.168.0.0/16, 192.168.__ANY__.0/24]
          - lax: set bgp networks [11.0.0.0/8, 172.15.0.0/16, 172.32.0.0/16, 192.169.0.0/16, 10.0.0.0/30, 172.16.0.0/25, 192.168.0.1/32]
          - wait converged
          - metro: show bgp
            expect: { not: { from: lax, asPath: [64666] } }
          - metro: show bgp neighbor lax rejected
            expect: { length: 9 }

  - name: Questions
    checks:
      - id: still-fooled
        title: mallory announces 198.18.1.0/24. Which nodes does carol's packet to 198.18.1.10 pass, both ends included?
        needs: origin
        hint: Your filters protect only those whose packets pass them.
        steps: ["mallory: set bgp networks [198.18.1.0/24]", wait converged, "carol: why 198.18.1.10"]
        answer: { take: path }
      - id: lost-on
        title: During that attack, on which step of the decision does the false route lose at core?
        needs: more-specific
        hint: "`show bgp PREFIX` names the step."
        steps: ["mallory: set bgp networks [198.18.1.0/24]", wait converged, "core: show bgp 198.18.1.0/24"]
        answer: { where: { from: lax }, take: lostOn }
