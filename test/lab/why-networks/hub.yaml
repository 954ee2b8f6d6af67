defaults: linux
routers:
  hub:
    startup: |
      ip addr add 172.31.0.1/24 dev eth0
      ip link add br0 type bridge
      ip link add g1 type gretap local 172.31.0.1 remote 172.31.0.2
      ip link add g2 type gretap local 172.31.0.1 remote 172.31.0.3
      ip link set g1 master br0
      ip link set g2 master br0
      ip link set g1 up
      ip link set g2 up
      ip link set br0 up
      ip addr add 10.5.0.1/24 dev br0
  one:
    startup: |
      ip addr add 172.31.0.2/24 dev eth0
      ip link add g type gretap local 172.31.0.2 remote 172.31.0.1
      ip addr add 10.5.0.2/24 dev g
      ip link set g up
  two:
    startup: |
      ip addr add 172.31.0.3/24 dev eth0
      ip link add g type gretap local 172.31.0.3 remote 172.31.0.1
      ip addr add 10.5.0.3/24 dev g
      ip link set g up
lans:
  A: { members: { hub: { dev: eth0, ip: none }, one: { dev: eth0, ip: none }, two: { dev: eth0, ip: none } } }
