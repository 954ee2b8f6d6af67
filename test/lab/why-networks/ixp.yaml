defaults: linux
routers:
  uni:
    startup: [ip addr add 20.1.0.1/24 dev eth0, ip addr add 100.64.1.2/30 dev eth1, systemctl start frr]
    files:
      /etc/frr/daemons: "zebra=yes\nbgpd=yes\n"
      /etc/frr/frr.conf: |
        ip route 20.1.0.0/16 Null0
        ip prefix-list MINE seq 5 permit 20.1.0.0/16
        route-map ANY permit 10
        route-map OUT permit 10
         match ip address prefix-list MINE
         set community 200:80
        router bgp 100
         neighbor 100.64.1.1 remote-as 200
         address-family ipv4 unicast
          network 20.1.0.0/16
          neighbor 100.64.1.1 route-map ANY in
          neighbor 100.64.1.1 route-map OUT out
  pe1:
    startup: [ip addr add 100.64.1.1/30 dev eth0, ip addr add 10.2.0.1/30 dev eth1, ip addr add 10.255.0.1/32 dev lo, systemctl start frr]
    files:
      /etc/frr/daemons: "zebra=yes\nbgpd=yes\nospfd=yes\n"
      /etc/frr/frr.conf: |
        bgp as-path access-list CUST permit ^100$
        route-map FROMCUST permit 10
         match as-path CUST
         set community 200:1 additive
        route-map ALL permit 10
        router ospf
         network 10.2.0.0/30 area 0
         network 10.255.0.1/32 area 0
        router bgp 200
         neighbor 100.64.1.2 remote-as 100
         neighbor 10.255.0.2 remote-as 200
         neighbor 10.255.0.2 update-source lo
         address-family ipv4 unicast
          neighbor 10.255.0.2 next-hop-self
          neighbor 100.64.1.2 route-map FROMCUST in
          neighbor 100.64.1.2 route-map ALL out
  pe2:
    startup: [ip addr add 10.2.0.2/30 dev eth0, ip addr add 100.64.2.1/30 dev eth1, ip addr add 10.255.0.2/32 dev lo, systemctl start frr]
    files:
      /etc/frr/daemons: "zebra=yes\nbgpd=yes\nospfd=yes\n"
      /etc/frr/frr.conf: |
        bgp community-list standard CUSTOMERS permit 200:1
        route-map TOPEER permit 10
         match community CUSTOMERS
        route-map FROMPEER permit 10
         set local-preference 90
        router ospf
         network 10.0.0.0/8 area 0
        router bgp 200
         neighbor 100.64.2.2 remote-as 300
         neighbor 10.255.0.1 remote-as 200
         neighbor 10.255.0.1 update-source lo
         address-family ipv4 unicast
          neighbor 10.255.0.1 next-hop-self
          neighbor 100.64.2.2 route-map FROMPEER in
          neighbor 100.64.2.2 route-map TOPEER out
  video:
    startup: [ip addr add 100.64.2.2/30 dev eth0, ip addr add 30.3.0.1/24 dev eth1, systemctl start frr]
    files:
      /etc/frr/daemons: "zebra=yes\nbgpd=yes\n"
      /etc/frr/frr.conf: |
        router bgp 300
         no bgp ebgp-requires-policy
         neighbor 100.64.2.1 remote-as 200
         network 30.3.0.0/24
hosts:
  prof: { startup: [ip addr add 20.1.0.9/24 dev eth0, ip route add default via 20.1.0.1] }
  film: { startup: [ip addr add 30.3.0.9/24 dev eth0, ip route add default via 30.3.0.1] }
lans:
  A: { members: { uni: { dev: eth0, ip: none }, prof: { dev: eth0, ip: none } } }
  B: { members: { uni: { dev: eth1, ip: none }, pe1: { dev: eth0, ip: none } } }
  C: { members: { pe1: { dev: eth1, ip: none }, pe2: { dev: eth0, ip: none } } }
  D: { members: { pe2: { dev: eth1, ip: none }, video: { dev: eth0, ip: none } } }
  E: { members: { video: { dev: eth1, ip: none }, film: { dev: eth0, ip: none } } }
