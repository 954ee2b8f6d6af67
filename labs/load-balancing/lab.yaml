title: Spread a site over three servers, and keep it up when any machine fails
track: networks
prerequisites: [nat, http-capture]
order: 118

variants:
  10.4: { from: 5, to: 250 }
  PORT: [8080, 8000, 8888]
  SIZES:
    - { BIG: web1, SMALL: web2, OTHER: web3 }
    - { BIG: web2, SMALL: web3, OTHER: web1 }
    - { BIG: web3, SMALL: web1, OTHER: web2 }

files: [lb1.startup, lb2.startup, lb1/*, lb2/*]
why: symptom

# A health check never ends, so `wait converged` would wait for minutes.
setup: wait 10s

stages:
  - name: Spread the load
    checks:
      - id: site
        title: client gets the page from the site's address
        points: 2
        hint: The servers do not listen on the port that client calls. Does your rule change both the address and the port?
        explain: "client: why http://203.0.113.80/"
        steps:
          - record messages
          - client: bash /shared/tally.sh 4
            expect: &served { output: { not: { contains: failed } } }
          - run: show sent --from web* --containing "served by"
            expect: { messages: ">= 4" }
      - id: shares
        title: Of 24 requests, __BIG__ serves 12 and the others 6 each, give or take one
        points: 3
        needs: site
        hint: Each rule counts only the connections that the rules before it have left. A health check that fetches `/` counts as a request too.
        explain: "client: bash /shared/tally.sh 24"
        steps: &shares
          - record messages
          - "client: bash /shared/tally.sh 24"
          - &big
            run: show sent --from __BIG__ --containing "served by"
            expect: { messages: ">= 11 <= 13" }
          - &small
            run: show sent --from __SMALL__ --containing "served by"
            expect: { messages: ">= 5 <= 7" }
          - &other
            run: show sent --from __OTHER__ --containing "served by"
            expect: { messages: ">= 5 <= 7" }
      - id: only-the-site
        title: Only TCP port 80 of the site's address leads to the servers
        needs: site
        hint: PREROUTING sees every new connection, whatever its destination. Which of them do your rules match?
        steps:
          - client: curl -s -m 1 http://203.0.113.80:__PORT__/ http://203.0.113.2/ http://203.0.113.3/ | cat
            expect: { output: { not: { contains: served by } } }

  - name: The way back
    checks:
      - id: logs
        title: The servers' logs have client's own address
        points: 2
        needs: shares
        hint: The servers' answers pass the balancer anyway, since it is their gateway. Whose source must really be changed?
        steps:
          - "client: bash /shared/tally.sh 8"
          - &logged
            web1,web2,web3: cat /var/log/apache2/access.log | cut -d ' ' -f 1 | sort -u
            expect: { output: { contains: 192.0.2.10 } }
      - id: inside
        title: editor gets the page from the site's address too
        points: 2
        needs: site
        hint: Run tcpdump on editor. From which address does the answer to its SYN come, and which way did it take?
        steps:
          - editor: bash /shared/tally.sh 4
            expect: *served

  - name: Health checks
    checks:
      - id: dead-server
        title: 10 s after any server fails, no request fails and both others serve
        points: 3
        needs: shares
        hint: A machine that answers pings may serve no pages. A machine that is off does not answer at all, so how long does one round of your checks take?
        # A server may fail at any moment between two rounds of checks.
        faults: ["node web1 crash", [wait 3s, "web2: systemctl stop apache2"], [wait 6s, node web3 crash]]
        steps:
          - wait 10s
          - client: bash /shared/tally.sh 8
            expect: *served
          - client: bash /shared/tally.sh 8 | grep -c served
            expect: { output: "2\n" }
      - id: drained
        title: A server whose /health is missing gets no requests after 10 s
        needs: shares
        hint: A server that says "404 Not Found" has answered. What status does curl give then?
        steps:
          - "__SMALL__: rm /var/www/html/health"
          - wait 10s
          - client: bash /shared/tally.sh 8
            expect: *served
          - client: bash /shared/tally.sh 8
            expect: { output: { not: { contains: __SMALL__ } } }
      - id: last-server
        title: One server is enough, and no request fails while the others are being checked
        points: 2
        needs: dead-server
        hint: A check of a dead server takes time. What is in your chain during that time?
        steps:
          - node __BIG__ crash
          - node __OTHER__ crash
          - wait 10s
          - client: bash /shared/tally.sh 20 0.3
            expect: *served
      - id: recovery
        title: 10 s after a server is back, it has its share again
        points: 2
        needs: dead-server
        hint: Does your script go on asking a server that has failed?
        setup: [node __BIG__ crash, wait 10s, node __BIG__ restart, wait 10s]
        explain: "client: bash /shared/tally.sh 24"
        steps: *shares

  - name: No single point of failure
    checks:
      - id: dead-balancer
        title: The site is back 10 s after either balancer crashes
        points: 3
        needs: inside
        hint: Requests need one shared address, and answers need another. Does the balancer that takes over have both, and the rules too?
        faults: node lb* crash
        explain: "client: why http://203.0.113.80/"
        steps: &still-up
          - wait 10s
          - client: bash /shared/tally.sh 4
            expect: *served
          - editor: bash /shared/tally.sh 4
            expect: *served
      - id: one-master
        title: Only one balancer answers for the site's address
        needs: dead-balancer
        hint: An address that a startup file adds stays, whatever keepalived decides. Do the two balancers agree on the virtual router's ID?
        faults: [[], ["lb1: ip link set eth1 down", wait 10s], ["lb2: ip link set eth1 down", wait 10s]]
        steps:
          - "isp: ip neigh flush all; timeout 1 tcpdump -n -i eth1 arp > /tmp/arp & sleep 0.1; ping -c 1 -W 1 203.0.113.80; sleep 1"
          - isp: grep "203.0.113.80 is-at" /tmp/arp | wc -l
            expect: { output: "1\n" }
      - id: one-cable
        title: The site is back 10 s after any one port of a balancer goes down
        points: 2
        needs: dead-balancer
        hint: A request and its answer must pass the same balancer. After this fault, which balancer has each shared address?
        faults:
          - "lb1: ip link set eth0 down"
          - "lb1: ip link set eth1 down"
          - "lb2: ip link set eth0 down"
          - "lb2: ip link set eth1 down"
        explain: "lb1,lb2: ip -br address"
        steps: *still-up
      - id: same-shares
        title: The balancer that is left gives each server its share, and keeps client's address
        needs: [shares, dead-balancer]
        hint: Either balancer may have to do the whole job.
        faults: [[node lb1 crash, wait 10s], [node lb2 crash, wait 10s]]
        explain: "client: bash /shared/tally.sh 24"
        steps:
          - record messages
          - "client: bash /shared/tally.sh 24"
          - *big
          - *small
          - *other
          - *logged
      - id: both-fail
        title: The site outlasts the crash of a balancer and then of a server
        points: 2
        needs: [dead-server, same-shares]
        hint: Each balancer must know for itself which servers are well.
        faults: node lb* crash
        steps:
          - wait 5s
          - node __OTHER__ crash
          - wait 10s
          - client: bash /shared/tally.sh 4
            expect: *served
