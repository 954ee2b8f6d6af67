defaults: linux
routers:
  swa:
    startup: |
      ip link add br0 type bridge vlan_filtering 1
      ip link set eth0 master br0
      ip link set eth1 master br0
      ip link set eth2 master br0
      bridge vlan add dev eth0 vid 30 pvid untagged
      bridge vlan add dev eth1 vid 30
      bridge vlan add dev eth1 vid 40
      bridge vlan add dev eth2 vid 30
      bridge vlan add dev eth2 vid 40
      ip link set br0 up
  swb:
    startup: |
      ip link add name sw type bridge vlan_filtering 1
      ip link set eth0 master sw
      ip link set eth1 master sw
      bridge vlan add vid 40 dev eth0
      bridge vlan add vid 40 dev eth1 pvid untagged
      ip link set sw up
  rtr:
    startup: |
      ip link add link eth0 name eth0.30 type vlan id 30
      ip link add link eth0 name eth0.40 type vlan id 40
      ip addr add 10.30.0.1/24 dev eth0.30
      ip addr add 10.40.0.1/24 dev eth0.40
      ip link set eth0.30 up
      ip link set eth0.40 up
hosts:
  red: { startup: [ip addr add 10.30.0.5/24 dev eth0, ip route add default via 10.30.0.1] }
  blue: { startup: [ip addr add 10.40.0.5/24 dev eth0, ip route add default via 10.40.0.1] }
links:
  - { name: c1, members: { swa: { dev: eth0, ip: none }, red: { dev: eth0, ip: none } } }
  - { name: c2, members: { swa: { dev: eth1, ip: none }, swb: { dev: eth0, ip: none } } }
  - { name: c3, members: { swa: { dev: eth2, ip: none }, rtr: { dev: eth0, ip: none } } }
  - { name: c4, members: { swb: { dev: eth1, ip: none }, blue: { dev: eth0, ip: none } } }
