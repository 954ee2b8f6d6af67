title: Read a capture of DNS, TCP and HTTP
track: networks
prerequisites: [dns-delegation]
order: 114

# Students get the capture of the starter's script, and not the starter.
capture: visit.pcapng

# Each question has a draw of its own.
variants:
  EDGE: { from: 10, to: 999 }
  NS: { from: 20, to: 250 }
  PUBLIC: { from: 10, to: 250 }
  SILENT: { from: 8000, to: 8499 }
  CLOSED: { from: 8500, to: 8999 }
  FIRST: { from: 100, to: 399 }
  MISSING: { from: 400, to: 699 }
  LAST: { from: 700, to: 999 }
  TTL_HUNDREDS: { from: 4, to: 28 }
  DELAY: { from: 15, to: 114 }
  MTU_TENS: { from: 70, to: 145 }
  SKIP: { from: 3, to: 5 }
  ACK: { from: 110, to: 399 }
  BYTES: { from: 16000, to: 24000 }
  CONNECTIONS: { from: 8, to: 32 }
  WORD: [walnut, otter, maple, comet, tulip, raven, fjord, amber]
  PIN: { from: 100, to: 999 }

setup: wait 1s

stages:
  - name: The name
    checks:
      - id: alias
        title: www.example.com is only an alias. For which name?
        hint: The resolver's reply to laptop has two records.
        steps: "laptop: dig www.example.com"
        answer: { where: { type: CNAME }, take: answer.data }
      - id: authority
        title: What is the address of the name server that told the resolver the web server's address?
        points: 2
        hint: laptop talks only to the resolver. Follow the resolver's own queries past each referral and past the alias.
        steps: "laptop: dig a.ns.example.net"
        answer: { take: answer.data }
      - id: ttl
        title: What is the TTL of the A record in the last DNS reply that laptop gets?
        points: 2
        hint: It is the record's TTL in seconds, and not that of the IP packet. Compare the first reply with the last.
        steps:
          - "laptop: bash /root/visit.sh"
          - "laptop: bash /root/knock.sh"
          - wait 88s
          - "laptop: dig www.example.com"
        answer: { where: { type: A }, take: answer.ttl, tolerance: 3% }

  - name: The connections
    checks:
      - id: round-trip
        title: How many milliseconds is the round trip between laptop and the web server, in the last handshake?
        points: 2
        hint: Time it on `house`, from the SYN to the SYN ACK. The first handshake is slower, since routers on the way must still use ARP.
        steps: ["laptop: ping -c 1 web", "laptop: ping -c 1 web"]
        answer: { take: rtts.0, tolerance: 3% }
      - id: public-address
        title: From which address do laptop's requests come when they reach the web server?
        hint: Find one SYN on `house`, and then the same SYN on `hosting`.
        steps: ["laptop: curl http://www.example.com/news/", "web: cut -d ' ' -f 1 /var/log/apache2/access.log"]
        answer: { take: output }
      - id: closed-port
        title: laptop tries two ports other than 80. Which of them does the web server itself refuse?
        points: 2
        hint: A host refuses a connection with a segment. A firewall that drops one sends nothing.
        steps:
          - "laptop: timeout 9 tcpdump -n -i house 'tcp[tcpflags] & tcp-rst != 0' > /tmp/seen & bash /root/knock.sh; wait"
          - "laptop: grep Flags /tmp/seen | cut -d ' ' -f 3 | cut -d . -f 5"
        answer: { take: output }
      - id: connections
        title: How many TCP connections does laptop open to port 80, in the whole capture?
        hint: A packet is in the capture once for each network that it crosses. Count on one of them.
        steps:
          - "laptop: bash /root/visit.sh; bash /root/download.sh"
          - "web: grep -c GET /var/log/apache2/access.log"
        answer: { take: output }

  - name: The requests
    checks:
      - id: missing
        title: Which path does laptop ask for that the server does not have?
        hint: An answer does not name its path, but it shares its ports with its request. A page that has moved is not missing.
        steps: ["laptop: bash /root/visit.sh", "web: grep '\" 404 ' /var/log/apache2/access.log | cut -d ' ' -f 7"]
        answer: { take: output }
      - id: password
        title: One request has a user's name and password. What is the password?
        points: 2
        hint: The header is encoded, but it is not encrypted. A colon parts the name from the password.
        steps: "laptop: echo __WORD____PIN__"
        answer: { take: output }
      - id: body
        title: How many bytes has the file that laptop fetches last?
        hint: The headers of the answer are not part of the file. One of them says how long it is.
        steps: "laptop: curl -s http://www.example.com/data.txt | wc -c"
        answer: { take: output }

  - name: The last download
    setup:
      - drop messages --from web --skip __SKIP__ --count 1
      - "web: timeout 3 tcpdump -n -i hosting tcp and src port 80 > /tmp/sent & timeout 3 tcpdump -n -i hosting tcp > /tmp/all & sleep 0.1"
      - "laptop: bash /root/download.sh"
      - wait 3s
    checks:
      - id: segment-size
        title: What maximum segment size does the web server announce?
        hint: Each end announces its own, as an option of its first segment. A frame is longer than its segment's data.
        steps: "web: grep -o 'mss [0-9]*' /tmp/sent | cut -d ' ' -f 2"
        answer: { take: output }
      - id: acknowledged
        title: In the last download, with which relative number does the server acknowledge the whole request?
        points: 2
        hint: An acknowledgement names the next byte that is expected. The SYN has the relative number 0, and counts as one byte.
        steps: "web: grep -o 'seq 1:[0-9]*, ack 1,' /tmp/all | tr ':,' '  ' | cut -d ' ' -f 3"
        answer: { take: output }
      - id: sent-twice
        title: One segment of the last download is lost and sent again. What is its relative sequence number?
        points: 2
        hint: laptop asks for the same byte several times. Take the server's first sequence number from that one.
        steps: "web: grep -o 'seq [0-9]*:' /tmp/all | grep -v 'seq 1:' | sort | uniq -d | tr -d 'seq :'"
        answer: { take: output }
