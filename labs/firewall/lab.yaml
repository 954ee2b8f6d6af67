title: Guard an office and its public servers with iptables
track: networks
prerequisites: [nat]
order: 52

variants:
  10.7: { from: 8, to: 250 }
  ADMIN: [20, 37, 64]
  DB: [5432, 3306, 6379]

# A rule for each port that a check tries would earn nothing.
vary:
  PORT: { from: 7000, to: 30000 }

files: [fw.startup, fw/*]
why: symptom

stages:
  - name: The office
    checks:
      - id: office
        title: The office can call the Internet, and the Internet cannot call the office
        points: 3
        hint: An answer and a stranger's first packet arrive on the same port of fw. What does fw remember that tells them apart?
        steps:
          - alice: why --tcp 80 visitor
            expect: &open { reached: true }
          - "visitor: nc -l -k __PORT__ > /dev/null & sleep 0.1"
          - admin: why --tcp __PORT__ visitor
            expect: *open
          - "visitor: nc -u -l -k __PORT__ > /dev/null & sleep 0.1"
          - alice: why --udp __PORT__ visitor
            expect: *open
          - admin: why --udp 53 dns
            expect: *open
          # `why` would also try a large packet, which is the business of `errors`.
          - db: ping -c 1 visitor
            expect: { received: 1 }
          - visitor: why --tcp 22 alice
            expect: &shut { reached: false, lost: { leg: request, at: fw } }
          - visitor: why --tcp __DB__ db
            expect: *shut
          - visitor: why --tcp 80 admin
            expect: *shut
          - visitor: why --udp __PORT__ admin
            expect: *shut
          - visitor: why alice
            expect: *shut
      - id: false-answer
        title: A packet that only looks like an answer does not get in
        points: 2
        needs: office
        hint: A stranger chooses the source port of each packet, and can send to any port.
        steps:
          - "alice: timeout 5 tcpdump -n -i eth0 src net 192.0.2.0/24 > /tmp/seen & sleep 0.1"
          - "dns: pkill dnsmasq; echo hello | nc -u -w 1 -p 53 alice __PORT__ || true"
          - "visitor: systemctl stop apache2; nc -z -w 1 -p 80 alice __PORT__; echo hello | nc -u -w 1 -p 53 alice __PORT__; sleep 3"
          - alice: cat /tmp/seen
            expect: { output: { not: { contains: 192.0.2. } } }
      - id: mail
        title: The office is refused at once when it calls TCP port 25 on the Internet
        points: 2
        needs: office
        hint: The first rule that matches decides. One target leaves the caller waiting, and another tells it. That refusal must get through the chain OUTPUT.
        steps:
          - alice,admin: why --tcp 25 visitor
            expect: *shut
          - alice: nc -z -v -w 2 visitor 25 2>&1 | cat
            expect: { output: { not: { contains: timed out } } }

  - name: The DMZ
    checks:
      - id: public
        title: The Internet reaches TCP port 80 of web, and nothing else in the DMZ
        points: 2
        needs: office
        hint: A rule lets in all that it does not rule out. Does yours name the host, the protocol and the port?
        steps:
          - visitor,dns: why --tcp 80 web
            expect: *open
          - visitor: why --tcp 80 wiki
            expect: *shut
          - visitor: why --tcp 22 web
            expect: *shut
          - visitor: why --tcp __PORT__ web
            expect: *shut
          - visitor: why --udp 80 web
            expect: *shut
          - visitor: why web
            expect: *shut
      - id: staff
        title: The office reads both sites, and only admin logs in to the DMZ
        points: 2
        needs: office
        hint: The rule that lets the office out may match more than the Internet. Which port of fw does each packet leave by?
        steps:
          - alice,admin: why --tcp 80 web
            expect: *open
          - alice,admin: why --tcp 80 wiki
            expect: *open
          - admin: why --tcp 22 web
            expect: *open
          - admin: why --tcp 22 wiki
            expect: *open
          - alice,db: why --tcp 22 web
            expect: *shut
          - alice: why --tcp 22 wiki
            expect: *shut
          - admin: why --tcp __PORT__ wiki
            expect: *shut
          - admin: why --udp __PORT__ web
            expect: *shut
          - alice: why web
            expect: *shut
      - id: database
        title: web reaches the database, and the DMZ reaches nothing else in the office
        points: 2
        needs: office
        hint: Suppose that someone has broken into a server of the DMZ. Which sources, hosts and ports does your rule give them?
        steps:
          - web: why --tcp __DB__ db
            expect: *open
          - wiki: why --tcp __DB__ db
            expect: *shut
          - web: why --tcp 22 db
            expect: *shut
          - web: why --tcp __DB__ alice
            expect: *shut
          - web,wiki: why --tcp 80 alice
            expect: *shut
          - web: why --udp 53 db
            expect: *shut
          - web: why db
            expect: *shut
      - id: lookups
        title: The DMZ can ask dns for names, and can call nothing else on the Internet
        points: 2
        needs: office
        hint: DNS uses two transport protocols. The DMZ needs only one name server.
        steps:
          - web,wiki: dig @192.0.2.53 example.com
            expect: { rcode: NOERROR }
          - web,wiki: dig @192.0.2.53 example.com +tcp
            expect: { rcode: NOERROR }
          - web,wiki: why --tcp 80 visitor
            expect: *shut
          - web: why --udp 53 visitor
            expect: *shut
          - web: why --tcp 53 visitor
            expect: *shut
          - web: why --tcp 22 dns
            expect: *shut
          - wiki: why --udp __PORT__ dns
            expect: *shut
          - wiki: why dns
            expect: *shut

  - name: The firewall itself
    checks:
      - id: login
        title: Only admin logs in to fw, and only the office can ping it
        points: 2
        needs: office
        hint: A packet for any of fw's own addresses never meets the chain FORWARD.
        steps:
          - admin: why --tcp 22 10.7.1.1
            expect: *open
          - alice: why 10.7.1.1
            expect: *open
          - alice,web,visitor: why --tcp 22 10.7.1.1
            expect: *shut
          - alice,web,visitor: why --tcp 22 203.0.113.2
            expect: *shut
          - web,visitor: why 198.51.100.1
            expect: *shut
          - "fw: nc -l -k __PORT__ > /dev/null & nc -u -l -k __PORT__ > /dev/null & sleep 0.1"
          - admin,web,visitor: why --tcp __PORT__ 203.0.113.2
            expect: *shut
          - admin,web,visitor: why --udp __PORT__ 203.0.113.2
            expect: *shut
      - id: own-calls
        title: fw can still call the Internet and itself
        needs: login
        hint: Which chain do the answers to fw's own packets meet? On which device does a packet for 127.0.0.1 arrive?
        steps:
          - fw: why --tcp 80 visitor
            expect: *open
          - fw: ping -c 1 127.0.0.1
            expect: { received: 1 }
      - id: silent
        title: A caller from the Internet who is kept out gets no answer at all
        needs: [public, login]
        hint: A refusal is a packet too, and it tells a stranger that something is there.
        steps:
          - visitor: nc -z -v -w 1 web 22 2>&1 | cat
            expect: &silence { output: { contains: timed out } }
          - visitor: nc -z -v -w 1 alice 25 2>&1 | cat
            expect: *silence
          - visitor: nc -z -v -w 1 203.0.113.2 22 2>&1 | cat
            expect: *silence

  - name: Errors and lies
    checks:
      - id: errors
        title: visitor can fetch a large page, and alice can trace her route
        points: 2
        needs: public
        hint: Run tcpdump on eth0 of fw during the download. What does isp send, and which state does that packet have?
        steps:
          - visitor: curl -s -S -m 5 http://web/large.txt | tail -n 1
            expect: { output: { contains: "2000" } }
          - alice: traceroute -q 1 -w 1 visitor
            expect: { nodes: [isp, far], reached: true }
      - id: forged-in
        title: A host gains nothing by taking the address of web or of admin
        points: 2
        needs: [staff, database, login]
        hint: A sender chooses its source address, but it cannot choose the port of fw on which its packet arrives.
        steps:
          - visitor: ip address add 198.51.100.80/32 dev eth0; ip address add 10.7.1.__ADMIN__/32 dev eth0
          - wiki: ip address add 10.7.1.__ADMIN__/32 dev eth0
          - visitor: why -I 198.51.100.80 --tcp __DB__ db
            expect: *shut
          - visitor: why -I 10.7.1.__ADMIN__ --tcp 22 wiki
            expect: *shut
          - visitor: why -I 10.7.1.__ADMIN__ --tcp 80 wiki
            expect: *shut
          - visitor,wiki: why -I 10.7.1.__ADMIN__ --tcp 22 203.0.113.2
            expect: *shut
          - visitor,wiki: why -I 10.7.1.__ADMIN__ 203.0.113.2
            expect: *shut
          - wiki: why -I 10.7.1.__ADMIN__ --tcp 80 dns
            expect: *shut
      - id: forged-out
        title: No packet leaves for the Internet with a source that is not of its own network
        points: 2
        needs: lookups
        hint: The request itself must stop at fw, even if no answer could come back. Which source addresses do your rules let out?
        steps:
          - alice,wiki: ip address add 172.16.9.9/32 dev eth0
          - alice,wiki: why -I 172.16.9.9 --udp 53 dns
            expect: *shut
          - alice: ip address add 198.51.100.99/32 dev eth0
          - alice: why -I 198.51.100.99 --udp 53 dns
            expect: *shut
