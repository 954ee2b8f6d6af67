title: Write a caching DNS resolver that a lying server cannot poison
track: networks
prerequisites: [dns-delegation]
order: 112

files: [resolver.ts, lib/*.ts]

vary:
  HOST: word
  ALIAS: word
  NOWHERE: word
  HERE: { from: 100, to: 250 }
  THERE: { from: 100, to: 250 }
  EVIL: word
  LIAR: { from: 120, to: 250 }
  # Any of these may be a true address, or the trap.
  AT: { shuffle: [31, 47, 58, 66, 73, 94, 109, 122, 140, 167, 203, 231] }
  TRICK: { shuffle: [alias, grab, race, www] }

stages:
  - name: Resolve
    checks:
      - id: moved
        title: It finds an address when it knows only the root
        topology: moved.yaml
        hint: The servers of moved.yaml are not those of network.yaml. Ask the root, and then the server that its reply names.
        steps:
          - >-
            dns: set services dns zones {example.com: "$TTL 5m\n@ SOA dns admin 1 1h 10m 1w 1m\n@ NS dns\ndns A 10.0.0.177\nwww
            A 198.51.100.__THERE__\n__HOST__ A 192.0.2.__HERE__\n"}
          - alice: dig www.example.com
            expect: { answer: [{ data: 198.51.100.__THERE__ }] }
          - alice: dig __HOST__.example.com
            expect: { answer: [{ data: 192.0.2.__HERE__ }] }
      - id: referrals
        title: It follows referrals from the root, and passes on answers and denials
        points: 2
        needs: moved
        # Names that no student has seen.
        setup: &drawn
          - >-
            ns1,ns2: set services dns zones {example.com: "$INCLUDE example.com.zone\n__HOST__ A 192.0.2.__HERE__\n__ALIAS__
            CNAME __HOST__.hosting.org.\nnotes TXT __HOST__\nold CNAME __NOWHERE__.hosting.org.\n"}
          - >-
            hoster: set services dns zones {shop.com: "$TTL 5m\n@ SOA ns.hosting.org. admin 1 1h 10m 1w 1m\n@
            NS ns.hosting.org.\nwww A 198.51.100.__THERE__\n", hosting.org: "$TTL 5m\n@ SOA ns admin 1 1h 10m 1w 1m\n@ NS ns\nns
            A 10.0.0.20\nedge A 198.51.100.7\npong CNAME ping.example.com.\n__HOST__ CNAME __HOST__.example.com.\n"}
        hint: Ask no server before a referral has named it. A referral's `authority` names the next servers, and its `additional` has their addresses. A reply with `aa` is final.
        steps:
          # While a server's reply is held back, the resolver cannot know whom to ask next.
          - record messages
          - hold messages --from root
          - bob: dig mail.example.com &
          - wait 100ms
          - run: show sent --from resolver --to tld,ns1,ns2,hoster,liar
            expect: { messages: 0 }
          - release messages
          - hold messages --from tld
          - wait 100ms
          - run: show sent --from resolver --to ns1,ns2,hoster,liar
            expect: { messages: 0 }
          - release messages
          - wait jobs
          - run: show sent --from resolver --to hoster,liar
            expect: { messages: 0 }
          - alice: dig www.example.com
            expect: &www { rcode: NOERROR, answer: [{ data: 192.0.2.80 }, { data: 192.0.2.81 }] }
          - root,tld: show dns
            expect: { replies: { NOERROR: ">= 1" } }
          - alice: dig example.com MX
            expect: { answer: [{ data: 10 mail.example.com. }] }
          - alice: dig __NOWHERE__.example.com
            expect: { rcode: NXDOMAIN }
          - alice: dig www.example.com TXT
            expect: { rcode: NOERROR, answer: [] }
      - id: glueless
        title: It finds a server for which there is no glue
        points: 2
        needs: referrals
        hint: The server's name is a question of its own, which starts at the root.
        setup: *drawn
        steps:
          - alice: dig www.shop.com
            expect: { answer: [{ data: 198.51.100.__THERE__ }] }
      - id: aliases
        title: It follows aliases within a zone and across zones, and gives up on a loop
        points: 3
        needs: referrals
        hint: The client needs the whole chain, and the rcode of its last name. Count your steps, also those that the cache answers.
        setup: *drawn
        steps:
          - alice: dig blog.example.com
            expect: { answer: [{ type: CNAME }, { data: 192.0.2.80 }] }
          - alice: dig static.example.com
            expect: { answer: [{ data: edge.hosting.org. }, { data: 198.51.100.7 }] }
          - alice: dig __ALIAS__.example.com
            expect: { answer: [{ data: __HOST__.hosting.org. }, { data: __HOST__.example.com. }, { data: 192.0.2.__HERE__ }] }
          - alice: dig old.example.com
            expect: { rcode: NXDOMAIN }
          - alice: dig ping.example.com
            expect: { rcode: SERVFAIL }

  - name: Cache
    checks:
      - id: cached
        title: Answers, denials and referrals are used again
        points: 3
        needs: referrals
        hint: The servers are switched off here once you have heard them. Start from the closest zone whose servers you know. Keep both kinds of denial.
        setup: *drawn
        steps:
          - alice: dig www.example.com
          - alice: dig __NOWHERE__.example.com
          - alice: dig mail.example.com TXT
          - node root crash
          - node tld crash
          - bob: dig __HOST__.example.com
            expect: &host { answer: [{ data: 192.0.2.__HERE__ }] }
          # That a name lacks one type says nothing of its others.
          - bob: dig mail.example.com
            expect: { answer: [{ data: 192.0.2.25 }] }
          - node ns1 crash
          - node ns2 crash
          - wait 30s
          - bob: dig mail.example.com TXT
            expect: { rcode: NOERROR, answer: [] }
          - alice: dig __HOST__.example.com
            expect: *host
          - bob: dig www.example.com
            expect: *www
          - bob: dig __NOWHERE__.example.com
            expect: { rcode: NXDOMAIN }
      - id: expiry
        title: TTLs count down, and nothing is used after its own has run out
        points: 3
        needs: cached
        hint: A TTL is in seconds, and the host's clock in ms. Here the address lasts 300 s, the referral 120, one denial 60 and another 3,600. The client reads that in the SOA.
        steps:
          - >-
            tld: set services dns zones {com: "$TTL 2m\n@ SOA a.nic admin 1 1h 10m 1w 1h\n@ NS a.nic\na.nic A 10.0.0.2\nexample
            NS ns1.example\nns1.example A 10.0.0.11\n"}
          - alice: dig __NOWHERE__.net
          - alice: dig www.example.com
          - alice: dig __NOWHERE__.example.com
          - node ns1 crash
          - node ns2 crash
          - wait 100s
          - bob: dig www.example.com
            expect: { answer: { length: 2, every: { ttl: ">= 198 <= 201" } } }
          - bob: dig __NOWHERE__.net
            expect: { authority: [{ type: SOA, ttl: ">= 3497 <= 3501" }] }
          - bob: dig __NOWHERE__.example.com
            expect: { rcode: { not: NXDOMAIN } }
          - wait 200s
          - record messages
          - bob: dig www.example.com
            expect: { answer: [] }
          - run: show sent --from resolver --to tld
            expect: { messages: ">= 1" }

  - name: Survive
    checks:
      - id: dead-server
        title: It answers in time when either of a zone's servers is dead, or refuses
        points: 2
        needs: referrals
        hint: Keep all the servers of a referral, and do not wait long for any. After a refusal, try the next.
        setup: *drawn
        faults: node ns1,ns2 crash
        steps:
          - alice: dig __HOST__.example.com
            expect: { answer: [{ data: 192.0.2.__HERE__ }], milliseconds: "< 5000" }
          # ns1 and ns2 are named as servers of shop.com too. The one that lives refuses.
          - >-
            tld: set services dns zones {com: "$TTL 1d\n@ SOA a.nic admin 1 1h 10m 1w 1h\n@ NS a.nic\na.nic A 10.0.0.2\nshop
            NS a.shop\nshop NS b.shop\nshop NS c.shop\na.shop A 10.0.0.11\nb.shop A 10.0.0.20\nc.shop A 10.0.0.12\n"}
          - alice: dig www.shop.com
            expect: { answer: [{ data: 198.51.100.__THERE__ }], milliseconds: "< 5000" }
      - id: dead-zone
        title: A dead zone gets SERVFAIL in time, and holds up no other question
        points: 2
        needs: referrals
        hint: Each question needs its own state, and an end.
        steps:
          - node ns1 crash
          - node ns2 crash
          - alice: dig www.example.com &
            expect: { rcode: SERVFAIL, milliseconds: "< 5000" }
          - wait 100ms
          - bob: dig edge.hosting.org
            expect: { answer: [{ data: 198.51.100.7 }], milliseconds: "< 200" }
      - id: truncated
        title: A reply that is too long for UDP arrives whole
        points: 2
        needs: referrals
        hint: A reply with `tc` may look like a denial. Ask the same server again, over TCP.
        setup: *drawn
        steps:
          - alice: dig notes.example.com TXT
            expect: { answer: { length: 9, data: { contains: __HOST__ } } }

  - name: Distrust
    setup:
      - >-
        tld: set services dns zones {com: "$TTL 1d\n@ SOA a.nic admin 1 1h 10m 1w 1h\n@ NS a.nic\na.nic A 10.0.0.2\nexample
        NS ns1.example\nns1.example A 10.0.0.11\n__EVIL__ NS ns.__EVIL__\nns.__EVIL__ A 10.0.0.__LIAR__\nample
        NS ns.ample\nns.ample A 10.0.0.__LIAR__\n"}
      - 'ns1: set services dns zones {example.com: "$INCLUDE example.com.zone\n__HOST__ A 192.0.2.__AT1__\n"}'
      - "liar: ip addr flush dev net"
      - "liar: ip addr add 10.0.0.__LIAR__/24 dev net"
      - >-
        liar: set services program {file: liar.ts, settings: {zone: __EVIL__.com., victim: __HOST__.example.com.,
        truth: 192.0.2.__AT2__, trap: 192.0.2.__AT3__, alias: __TRICK1__, grab: __TRICK2__, race: __TRICK3__}}
    checks:
      - id: forged
        title: A reply with the wrong ID is ignored, and so is noise
        points: 2
        needs: referrals
        hint: Go on waiting for the right one.
        steps:
          - alice: dig __TRICK3__.__EVIL__.com
            expect: &truth { answer: { length: 1, data: 192.0.2.__AT2__ } }
      - id: bailiwick
        title: The server of another zone is not believed about example.com
        points: 3
        needs: aliases
        hint: It tries three ways, in `additional`, in `answer` and by a referral. A referral must lead down, towards the name. A zone ends at a dot.
        steps:
          - alice: dig __TRICK4__.__EVIL__.com
            expect: *truth
          - alice: dig __TRICK2__.__EVIL__.com
          - alice: dig __TRICK1__.__EVIL__.com
            expect: { answer: { data: 192.0.2.__AT1__, not: { data: 192.0.2.__AT3__ } } }
          - bob: dig __HOST__.example.com
            expect: { answer: { length: 1, data: 192.0.2.__AT1__ } }
          - bob: dig mail.example.com
            expect: { answer: [{ data: 192.0.2.25 }] }
          # example.com ends in the letters of ample.com, but does not lie in it.
          - "liar: set services program {file: liar.ts, settings: {zone: ample.com., trap: 192.0.2.__AT3__}}"
          - alice: dig www.ample.com
          - alice: dig alias.ample.com
            expect: { answer: { data: 192.0.2.80, not: { data: 192.0.2.__AT3__ } } }
