title: Divide an address block among LANs, and cover several with one route
track: networks
order: 10

variants:
  NET: { from: 20, to: 99 }

why: symptom

keys:
  - lans students,staff,printers,lab,cameras,accounts,archive subnet
  - links core-annex subnet
  - routers core routes

stages:
  - name: Divide the block
    checks:
      - id: large
        title: students, staff and lab have the smallest subnets that hold them
        points: 3
        hint: Add the router, the subnet's own address and its broadcast address, and round up to a power of two.
        steps:
          - sam: show interfaces
            expect: { name: students, address: { contains: /24 } }
          - tess: show interfaces
            expect: { name: staff, address: { contains: /25 } }
          - scope: show interfaces
            expect: { name: lab, address: { contains: /26 } }
      - id: small
        title: So do printers, cameras and the link
        points: 3
        hint: The router needs an address too. Does it still fit beside 14 printers?
        steps:
          - inkjet: show interfaces
            expect: { name: printers, address: { contains: /27 } }
          - annex: show interfaces
            expect:
              - { name: cameras, address: { contains: /28 } }
              - { name: core-annex, address: { contains: /30 } }
      - id: block
        title: All six lie in the block, and none overlaps another
        points: 3
        needs: [large, small]
        hint: Place the largest subnet first, then the next largest. Each then starts at a multiple of its size.
        steps:
          - sam,tess,inkjet,scope,cam,annex: show interfaces
            expect: { every: { address: { inside: 10.__NET__.0.0/23 } } }
          - run: show warnings 10.__NET__.
            expect: []

  - name: One route
    checks:
      - id: reach
        title: Every host of the block reaches every other, and web
        points: 2
        needs: block
        hint: core needs a route to the annex's LANs, and must keep its default route.
        steps: pingall sam tess inkjet scope cam web
      - id: summary
        title: core has a single route to the annex, a /25
        points: 3
        needs: reach
        hint: Put lab and cameras in the same /25. It may also hold core's own small subnets, since their longer prefixes win. The default route stays with isp.
        steps:
          - core: show route static
            expect: { length: 2, prefix: 0.0.0.0/0 }
          - core: show route scope
            expect: &half { prefix: { contains: /25 } }
          - core: show route cam
            expect: *half
          - sam: why 192.0.2.1
            expect: { lost: { at: isp } }

  - name: The old building
    checks:
      - id: old-sizes
        title: accounts and archive have the smallest subnets that hold their addresses
        points: 2
        hint: Write the last byte of each address in binary, and keep the bits that they share. Is any of them then the broadcast address?
        steps:
          - ledger: show route connected
            expect: { prefix: 192.168.7.64/26 }
          - tape: show route connected
            expect: { prefix: 192.168.7.128/28 }
      - id: old-reach
        title: ledger and payroll reach tape
        points: 1
        hint: While a host takes tape for a neighbour, it never sends to its router. Try `why`.
        steps: pingall ledger payroll tape

  - name: Questions
    checks:
      - id: unused
        title: Which prefix of core's table does a packet for 192.168.7.150 match? Write it as ADDRESS/LENGTH.
        needs: old-sizes
        hint: Work out where each of the old subnets ends.
        steps: "core: show route 192.168.7.150"
        answer: { take: prefix }
      - id: hops
        title: Through which nodes does a packet go from cam to web? List them in order, with both ends.
        needs: reach
        hint: "`why` and `traceroute` show the way."
        steps: "cam: why web"
        answer: { take: path }
