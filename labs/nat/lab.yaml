title: Share one public address, publish a server, punch a hole, and keep strangers out
track: networks
prerequisites: [static-routing]
order: 50

variants:
  192.168.2: { from: 3, to: 250 }

vary:
  LOW: { from: 81, to: 1023 }
  HIGH: { from: 32768, to: 65535 }

keys:
  - routers gateway nat,firewall

stages:
  - name: Out
    checks:
      - id: out
        title: alice and shop reach the Internet
        points: 2
        hint: No one has a route back to a private address. A firewall must let out more than the web.
        steps:
          - alice,shop: curl http://site/
            expect: { status: 200 }
          - alice,shop: why --udp __HIGH__ site
            expect: { request: { node: site } }
          - alice,shop: ping -c 1 site
            expect: { received: 1 }
      - id: public
        title: news keeps its own address, going out and coming in
        points: 2
        needs: out
        hint: A NAT translates every source, unless `inside` says which. news too may open more than web pages.
        steps:
          - news: curl http://site/
            expect: { status: 200 }
          - site: show http
            expect: { client: 198.51.100.10 }
          - news: why --udp __HIGH__ site
            expect: { request: { node: site } }
          - stranger: curl http://news/
            expect: { status: 200 }

  - name: In
    checks:
      - id: forward
        title: The Internet reaches the shop at http://203.0.113.2/
        points: 3
        hint: A forward may change the port as well as the address. The firewall sees the port after that change.
        steps:
          - stranger,friend: curl http://203.0.113.2/
            expect: { status: 200, body: { contains: shop } }
        explain: "stranger: why --tcp 80 203.0.113.2"
      - id: hairpin
        title: alice reaches the shop at the same address
        needs: forward
        hint: Her packets turn round in the gateway, and go from the office to the dmz.
        steps:
          - alice: curl http://203.0.113.2/
            expect: { status: 200, body: { contains: shop } }

  - name: A call
    checks:
      - id: call
        title: alice and friend punch a hole
        points: 2
        needs: out
        seeds: 3
        hint: friend's packets come from the address that meet named, but from another port. Both the NAT and the firewall must let them in.
        steps:
          - friend: punch meet chat &
            expect: { connected: true }
          - alice: punch meet chat
            expect: { connected: true }
        explain: "gateway: show flows"
      - id: strict
        title: The NAT is the strictest that lets the call through
        points: 2
        needs: call
        hint: Only friend needs to get in, not everyone who finds the port. Nor should a forward let them in.
        steps:
          - gateway: show nat
            expect: { filtering: { not: endpoint-independent } }
          - stranger: why --udp __HIGH__ 203.0.113.2
            expect: { request: { not: { node: alice } } }
          - gateway: show nat
            expect: { filtering: address-dependent }

  - name: The firewall
    checks:
      - id: strangers
        title: The Internet reaches nothing but the two web sites
        points: 3
        needs: [public, forward]
        hint: The NAT hides neither news nor the gateway itself. List what may come in, since a list of what may not is never complete. Forward nothing but the shop's web server.
        steps:
          - stranger,site: why --tcp 5201 news
            expect: &stopped { lost: { leg: request, at: gateway } }
          - stranger,friend: why --tcp __LOW__ news
            expect: *stopped
          - stranger: why --tcp 443 news
            expect: *stopped
          - stranger: why --tcp 8080 news
            expect: *stopped
          - stranger: why --udp 80 news
            expect: *stopped
          - stranger,friend: why --udp __HIGH__ news
            expect: *stopped
          - stranger: why --tcp 5201 203.0.113.2
            expect: { reached: false }
          - stranger: ping -c 1 news
            expect: { received: 0 }
          - stranger: ping -c 1 203.0.113.2
            expect: { received: 0 }
          - stranger: ping -c 1 198.51.100.1
            expect: { received: 0 }
          - gateway: show nat
            expect: { mappings: { not: { kind: forward, outside: { not: "203.0.113.2:80" } } } }
      - id: office
        title: alice reaches the servers, and they cannot open a connection to her
        points: 3
        needs: out
        hint: A rule can name the LAN that a connection comes in by, and the one that it goes out by.
        steps:
          - alice: why --tcp 5201 shop
            expect: { reached: true }
          - alice: why --tcp 5201 news
            expect: { reached: true }
          - alice: ping -c 1 shop
            expect: { received: 1 }
          - alice: why --udp __HIGH__ news
            expect: { request: { node: news } }
          - shop,news: why --tcp 5201 alice
            expect: { lost: { leg: request, at: gateway } }
          - shop,news: why --udp 5201 alice
            expect: { lost: { leg: request, at: gateway } }
          - shop,news: why --tcp 80 alice
            expect: *stopped
          - shop,news: why --tcp 8080 alice
            expect: *stopped
          - shop,news: why --tcp __LOW__ alice
            expect: *stopped
          - shop,news: why --udp __HIGH__ alice
            expect: *stopped
          # The office may get more machines. A packet that the firewall passes is lost only when ARP finds no one.
          - shop,news: why --tcp __LOW__ 192.168.1.77
            expect: { lost: { reason: { not: { contains: arp } } } }
          - shop,news: ping -c 1 alice
            expect: { received: 0 }

  - name: Questions
    checks:
      - id: friend-seen
        title: Which client address does shop log, when friend fetches its page?
        needs: forward
        hint: The request crosses two NATs. Which part of it does each one change?
        steps: ["friend: curl http://203.0.113.2/", "shop: show http"]
        answer: { take: client }
      - id: alice-seen
        title: Which client address does shop log, when alice fetches http://203.0.113.2/?
        needs: hairpin
        hint: "Try it, and look at `gateway: show flows`."
        steps: ["alice: curl http://203.0.113.2/", "shop: show http"]
        answer: { take: client }
