title: Write DNS zones, delegate two subdomains, and survive the loss of a name server
track: networks
prerequisites: [subnetting]
order: 110

variants:
  198.51.100.80: { from: 81, to: 250 }
  203.0.113.80: { from: 81, to: 250 }

vary:
  NAME: word

keys:
  - hosts ns2 services dns
files: [example.com.zone, lab.example.com.zone, reverse.zone]

setup: wait converged

stages:
  - name: Your zone
    checks:
      - id: web
        title: example.com leads to web, and www.example.com is an alias of it
        points: 2
        hint: Only one of the two names has an address of its own. Which type of record makes an alias?
        steps:
          - alice: dig www.example.com
            expect: { answer: [{ type: CNAME, data: example.com. }, { type: A, data: 198.51.100.80 }] }
          - alice: dig example.com
            expect: { answer: { length: 1 } }
          - alice: curl http://example.com/
            expect: { body: { contains: web } }
        explain: "ns1: show dns records example.com"
      - id: mail
        title: Mail for example.com goes to mail.example.com, whose address alone has that name
        points: 3
        hint: Compare the MX record that you wrote with the one that is served. Mind the final dots in the reverse zone too.
        steps:
          - alice: dig example.com MX
            expect: { answer: { length: 1, data: { contains: " mail.example.com." }, not: { data: { contains: com.example } } } }
          - alice: dig mail.example.com
            expect: { answer: { length: 1, type: A, data: 198.51.100.25 } }
          - alice: dig -x 198.51.100.25
            expect: { answer: [{ type: PTR, data: mail.example.com. }] }
          - alice: dig -x 198.51.100.80
            expect: { answer: { not: { data: mail.example.com. } } }
        explain: "ns1: show dns records"

  - name: Delegations
    checks:
      - id: lab
        title: lab.example.com is delegated to ns.lab.example.com
        points: 3
        hint: The parent names the child's server. How will a resolver find that server's address?
        steps:
          - alice: dig @ns1 printer.lab.example.com +norecurse
            expect: { answer: [], authority: { length: 1, name: lab.example.com., type: NS, data: ns.lab.example.com. } }
          - alice: dig printer.lab.example.com
            expect: { answer: [{ data: 203.0.113.9 }] }
        explain: "alice: dig printer.lab.example.com +trace"
      - id: wildcard
        title: Any other name in the lab leads to wiki
        points: 2
        needs: lab
        hint: One record can stand for every name that does not exist. Which zone is asked about these names?
        steps:
          - alice: curl http://anna.lab.example.com/
            expect: { body: { contains: wiki } }
          - alice: dig __NAME__.lab.example.com
            expect: { answer: [{ data: 203.0.113.80 }] }
          - alice: dig notes.__NAME__.lab.example.com
            expect: { answer: [{ data: 203.0.113.80 }] }
      - id: shop
        title: shop.example.com is delegated to the provider
        points: 2
        hint: A delegation names a server, and copies none of its records. That name lies outside your zone, so mind how it ends.
        steps:
          - alice: dig @ns1 shop.example.com +norecurse
            expect: { answer: [], authority: { length: 1, type: NS, data: ns.provider.net. } }
          - alice: dig shop.example.com
            expect: { answer: [{ data: 192.0.2.30 }] }

  - name: Failures and changes
    checks:
      - id: secondary
        title: ns2 copies both zones from ns1
        points: 2
        hint: It is named in both delegations. Until it has fetched a zone, it is a lame server for it.
        steps:
          - ns2: show dns
            expect: { zones: [{ zone: example.com., role: secondary }, { zone: 100.51.198.in-addr.arpa., role: secondary }] }
          - alice: dig @ns2 example.com SOA
            expect: &copied { answer: { type: SOA } }
          - alice: dig @ns2 100.51.198.in-addr.arpa SOA
            expect: *copied
      - id: failover
        title: Names resolve when either name server has been down for an hour
        points: 2
        needs: [web, mail]
        hint: "`ns2: show dns` says whether its transfers have worked. One number of the SOA says how long its copy lasts."
        faults: node ns1,ns2 crash
        steps:
          - wait 1h
          - alice: dig www.example.com
            expect: { answer: [{ data: 198.51.100.80 }] }
          - alice: dig -x 198.51.100.25
            expect: { answer: [{ data: mail.example.com. }] }
      - id: ttl
        title: A resolver keeps web's address for 5 minutes at most, and mail's for an hour at least
        points: 2
        needs: [web, mail]
        hint: Each record has its own TTL. Which record changes when the site moves, the alias or the address?
        steps:
          - alice: dig @ns1 example.com
            expect: { answer: [{ type: A, ttl: "<= 300" }] }
          - alice: dig @ns1 mail.example.com
            expect: { answer: [{ type: A, ttl: ">= 3600" }] }
      - id: negative
        title: A resolver forgets within 10 minutes that a name does not exist
        points: 2
        hint: A name that you have not listed must be denied. A denial has no record of its own to carry a TTL, so it comes with the SOA.
        steps:
          - alice: dig __NAME__.example.com
            expect: { rcode: NXDOMAIN, authority: [{ type: SOA, ttl: "<= 600" }] }

  - name: Questions
    checks:
      - id: no-data
        title: What is the rcode of `dig printer.lab.example.com AAAA`?
        needs: wildcard
        hint: The name exists, but has no record of that type.
        steps: "alice: dig printer.lab.example.com AAAA"
        answer: { take: rcode }
      - id: below
        title: What is the rcode of `dig tray.printer.lab.example.com`?
        needs: wildcard
        hint: A wildcard does not reach below a name that exists. Try it.
        steps: "alice: dig tray.printer.lab.example.com"
        answer: { take: rcode }
