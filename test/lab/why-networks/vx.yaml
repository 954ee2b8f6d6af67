defaults: linux
routers:
  tor1:
    startup: |
      ip addr add 172.31.1.2/30 dev eth0
      ip route add 172.31.2.0/30 via 172.31.1.1
      ip link add vx type vxlan id 500 dstport 4789 local 172.31.1.2 remote 172.31.2.2
      ip link add br0 type bridge
      ip link set vx master br0
      ip link set eth1 master br0
      ip link set vx up
      ip link set br0 up
  spine:
    startup: |
      ip addr add 172.31.1.1/30 dev eth0
      ip addr add 172.31.2.1/30 dev eth1
      iptables -A FORWARD -p udp --dport 4789 -j ACCEPT
      iptables -A FORWARD -j REJECT
  tor2:
    startup: |
      ip addr add 172.31.2.2/30 dev eth0
      ip route add 172.31.1.0/30 via 172.31.2.1
      ip link add seg type vxlan id 500 local 172.31.2.2 remote 172.31.1.2 dstport 4789
      brctl addbr lan
      brctl addif lan seg
      brctl addif lan eth1
      ip link set seg up
      ip link set lan up
hosts:
  vm1: { startup: [ip addr add 10.5.0.1/24 dev eth0, ip link set eth0 mtu 1450] }
  vm2: { startup: [ip addr add 10.5.0.2/24 dev eth0, ip link set dev eth0 mtu 1450] }
links:
  - { name: c1, members: { tor1: { dev: eth0, ip: none }, spine: { dev: eth0, ip: none } } }
  - { name: c2, members: { tor2: { dev: eth0, ip: none }, spine: { dev: eth1, ip: none } } }
  - { name: c3, members: { tor1: { dev: eth1, ip: none }, vm1: { dev: eth0, ip: none } } }
  - { name: c4, members: { tor2: { dev: eth1, ip: none }, vm2: { dev: eth0, ip: none } } }
