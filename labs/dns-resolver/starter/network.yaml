# README.md has the task.
name: dns-resolver

hosts:
  alice: { nameServers: [resolver] }
  bob: { nameServers: [resolver] }
  resolver:
    services:
      program: { file: resolver.ts, settings: { roots: [10.0.0.1] } }
  liar:
    services: { program: liar.ts }
  root:
    services:
      dns:
        zones:
          .: |
            $TTL 1d
            .          SOA  a.root. admin.root. 1 1h 10m 1w 1h
            .          NS   a.root.
            a.root.    A    10.0.0.1
            com.       NS   a.nic.com.
            a.nic.com. A    10.0.0.2
            org.       NS   a.nic.org.
            a.nic.org. A    10.0.0.2
  tld:
    services:
      dns:
        zones:
          com: |
            $TTL 1d
            @           SOA  a.nic admin 1 1h 10m 1w 1h
            @           NS   a.nic
            a.nic       A    10.0.0.2
            example     NS   ns1.example
            example     NS   ns2.example
            ns1.example A    10.0.0.11
            ns2.example A    10.0.0.12
            shop        NS   ns.hosting.org.
            evil        NS   ns.evil
            ns.evil     A    10.0.0.66
          org: |
            $TTL 1d
            @           SOA  a.nic admin 1 1h 10m 1w 1h
            @           NS   a.nic
            a.nic       A    10.0.0.2
            hosting     NS   ns.hosting
            ns.hosting  A    10.0.0.20
  ns1: &example
    services: { dns: { zones: { example.com: example.com.zone } } }
  ns2: *example
  hoster:
    services:
      dns:
        zones:
          hosting.org: |
            $TTL 5m
            @     SOA    ns admin 1 1h 10m 1w 1m
            @     NS     ns
            ns    A      10.0.0.20
            edge  A      198.51.100.7
            pong  CNAME  ping.example.com.
          shop.com: |
            $TTL 5m
            @     SOA    ns.hosting.org. admin 1 1h 10m 1w 1m
            @     NS     ns.hosting.org.
            www   A      198.51.100.80

lans:
  net:
    subnet: 10.0.0.0/24
    delay: 5ms
    members:
      root: 10.0.0.1
      tld: 10.0.0.2
      ns1: 10.0.0.11
      ns2: 10.0.0.12
      hoster: 10.0.0.20
      resolver: 10.0.0.53
      liar: 10.0.0.66
      alice: 10.0.0.101
      bob: 10.0.0.102

script:
  - alice: dig www.example.com
  - alice: dig static.example.com
  - show log program
