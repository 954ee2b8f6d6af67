title: Close eight tickets, each with one cause in some layer
track: networks
prerequisites: [dhcp-relay, nat, ospf-basics, dns-delegation]
order: 148

# Each ticket has one planted fault, and the other values of its group are right.
variants:
  10.4: { from: 5, to: 250 }
  ALICE:
    - { ALICE_IP: 10.1.1.10/8, ALICE_GATEWAY: 10.1.1.1 }
    - { ALICE_IP: 10.1.1.10/24, ALICE_GATEWAY: 10.1.1.11 }
    - { ALICE_IP: 10.1.1.10/29, ALICE_GATEWAY: 10.1.1.1 }
  DEPOT:
    - { HELLO: 5s, AREA: 0, PASSIVE: false }
    - { HELLO: 10s, AREA: 1, PASSIVE: false }
    - { HELLO: 10s, AREA: 0, PASSIVE: true }
  WIFI:
    - { RELAY: 10.2.1.20, POOL_ROUTER: 10.3.1.1 }
    - { RELAY: 10.2.1.53, POOL_ROUTER: 10.3.1.254 }
  NAME:
    - { WIKI_RECORD: 10.2.1.20, BOB_DNS: 10.2.1.53 }
    - { WIKI_RECORD: 10.2.1.10, BOB_DNS: 10.2.1.35 }
  WIKI:
    - { OPEN_PORT: 8080, WIKI_PORT: 80 }
    - { OPEN_PORT: 80, WIKI_PORT: 8080 }
  FILES:
    - { FILES_MTU: 1400 }
    - { FILES_MTU: 1492 }
  INTERNET:
    - { ASN: 64501, INSIDE: 10.0.0.0/8, DEFAULT: true }
    - { ASN: 64500, INSIDE: 10.0.0.0/16, DEFAULT: true }
    - { ASN: 64500, INSIDE: 10.0.0.0/8, DEFAULT: false }
  SPARE:
    - { SPARE_MTU: 1400, SPARE_DEAD: 40s }
    - { SPARE_MTU: 1500, SPARE_DEAD: 30s }

keys:
  - hosts alice,bob,dave gateway,nameServers
  - hosts wiki,infra services
  - lans office,store members alice,bob,dave ip
  - lans office,servers,store members * mtu
  - links core-*,dc-border members * ospf,mtu
  - links core-*,dc-border ospf,mtu
  - routers branch services dhcpRelay
  - routers dc firewall
  - routers border ospf defaultRoute
  - routers border bgp neighbors
  - routers border nat

why: symptom

vary:
  PORT: { from: 1024, to: 65535 }

setup: wait converged

stages:
  - name: Tickets
    checks:
      - id: alice
        title: alice reaches the servers, and is set up like her neighbour
        points: 2
        hint: Compare her routes and her ARP cache with bob's.
        steps:
          - pingall alice bob infra
          - alice: show interfaces
            expect: { name: office, address: { contains: /24 } }
          - alice: why infra
            expect: { path: alice core dc infra }
      - id: depot
        title: The depot is connected
        points: 2
        hint: Does depot have any route from OSPF? Ask it about its neighbours and interfaces, and compare them with the design.
        steps: pingall dave bob infra
      - id: wifi
        title: A laptop on the wifi reaches the servers
        points: 2
        hint: Does it have a lease? If so, is all that the lease says true? The design has one DHCP server.
        steps:
          - laptop: ping -c 1 10.2.1.53
            expect: { received: 1 }
          - branch: show dhcp
            expect: { relay: { servers: { length: 1 } } }
        explain: "laptop: show interfaces"
      - id: name
        title: wiki.corp.example takes bob to the wiki
        points: 2
        hint: Whom does bob ask, and what is the answer? No wrong server or record may be left.
        steps:
          - bob: why -s 56 wiki.corp.example
            expect: { reached: true, path: bob core dc wiki }
          - bob: dig wiki.corp.example
            expect: { answer: { not: { type: A, data: { not: 10.2.1.10 } } } }
          - bob: show config
            expect: { not: { nameServers: { contains: 10.2.1.35 } } }
      - id: wiki
        title: The wiki loads on port 80, and its other ports stay closed
        points: 2
        hint: A refusal comes from a host with no such socket, and silence from a firewall.
        steps:
          - bob: curl http://10.2.1.10/
            expect: { status: 200 }
          - bob: why --tcp 22 wiki
            expect: { lost: { at: dc } }
          - bob: why --tcp 8080 wiki
            expect: { lost: { at: dc } }
          - bob: why --tcp 81 wiki
            expect: { lost: { at: dc } }
          - bob,border: why --tcp __PORT__ wiki
            expect: { lost: { at: dc } }
      - id: files
        title: Full-size packets get to files
        points: 2
        hint: Ping with larger and larger packets, and look at `show drops`.
        steps:
          - bob: why files
            expect: { reached: true, pathMtu: 1500 }
      - id: internet
        title: The office and the servers reach the Internet
        points: 2
        hint: Has border a default route? Has core? And from which address does the request reach web? The design hides all of 10.0.0.0/8.
        steps:
          - bob,infra,files: curl http://198.51.100.80/
            expect: { status: 200 }
          - dc: ping -c 1 -I 10.255.0.3 198.51.100.80
            expect: { received: 1 }
      - id: spare
        title: The Internet is still there when core-border fails
        points: 2
        needs: internet
        hint: A spare that is never used can be broken for years. Are dc and border neighbours?
        faults: link core-border down
        steps:
          - wait converged
          - bob: why web
            expect: { reached: true, pathMtu: 1500 }

  - name: All together
    checks:
      - id: everyone
        title: Everyone loads the wiki by name, and a page from the Internet
        points: 2
        needs: [alice, depot, wifi, name, wiki, internet]
        hint: A cure that fits only the one who complained leaves the others out.
        steps:
          - alice,bob,dave,laptop: curl http://wiki.corp.example/
            expect: { status: 200 }
          - alice,bob,dave,laptop: curl http://198.51.100.80/
            expect: { status: 200 }
