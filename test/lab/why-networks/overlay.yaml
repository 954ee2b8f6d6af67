routers:
  oslo:
    routes: { default: 192.0.2.1 }
    startup: |
      ip tunnel add gre1 mode gre local 192.0.2.2 remote 198.51.100.2 key 42 ttl 64
      ip addr add 10.99.0.1/30 dev gre1
      ip link set gre1 up
      ip route add 10.2.0.0/24 via 10.99.0.2
  bergen:
    routes: { default: 198.51.100.1 }
    firewall: { rules: [{ in: fjord }, { protocol: gre }, { from: 10.0.0.0/8 }] }
    startup: |
      ip tunnel add tun0 mode gre remote 192.0.2.2 local 198.51.100.2 ttl 64 key 42
      ip addr add 10.99.0.2/30 dev tun0
      ip link set tun0 up
      ip route add 10.1.0.0/24 dev tun0
  carrier: {}
hosts: [ola, kari]
lans:
  city: { subnet: 10.1.0.0/24, members: { oslo: 10.1.0.1, ola: 10.1.0.5 } }
  fjord: { subnet: 10.2.0.0/24, members: { bergen: 10.2.0.1, kari: 10.2.0.5 } }
links:
  - { name: w1, members: { carrier: 192.0.2.1/30, oslo: 192.0.2.2/30 } }
  - { name: w2, members: { carrier: 198.51.100.1/30, bergen: 198.51.100.2/30 } }
