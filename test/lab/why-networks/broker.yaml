defaults: linux
routers:
  cpe:
    startup: |
      sysctl -w net.ipv6.conf.all.forwarding=1
      ip addr add 192.0.2.2/30 dev eth1
      ip route add default via 192.0.2.1
      ip addr add 2001:db8:10::1/64 dev eth0
      ip tunnel add he mode sit local 192.0.2.2 remote 198.51.100.2 ttl 64
      ip link set he up
      ip addr add 2001:db8:ff::2/64 dev he
      ip -6 route add default via 2001:db8:ff::1
      ip6tables -P INPUT DROP
      ip6tables -A INPUT -p icmpv6 -j ACCEPT
      systemctl start radvd
    files:
      /etc/radvd.conf: |
        interface eth0 {
          AdvSendAdvert on;
          prefix 2001:db8:10::/64 { AdvAutonomous on; };
        };
  mid:
    startup: |
      ip addr add 192.0.2.1/30 dev eth0
      ip addr add 198.51.100.1/30 dev eth1
  pop:
    startup: |
      sysctl -w net.ipv6.conf.all.forwarding=1 # pop
      ip addr add 198.51.100.2/30 dev eth0
      ip route add default via 198.51.100.1
      ip addr add 2001:db8:20::1/64 dev eth1
      ip tunnel add cust mode sit local 198.51.100.2 remote 192.0.2.2 ttl 64
      ip link set cust up
      ip addr add 2001:db8:ff::1/64 dev cust
      ip -6 route add 2001:db8:10::/48 via 2001:db8:ff::2
hosts:
  tablet: { startup: [sysctl -w net.ipv6.conf.all.disable_ipv6=0, sysctl -w net.ipv6.conf.eth0.accept_ra=2] }
  site: { startup: ['ip addr add 2001:db8:20::80/64 dev eth0', 'ip -6 route add default via 2001:db8:20::1'] }
lans:
  A: { members: { cpe: { dev: eth0, ip: none }, tablet: { dev: eth0, ip: none } } }
  B: { members: { cpe: { dev: eth1, ip: none }, mid: { dev: eth0, ip: none } } }
  C: { members: { mid: { dev: eth1, ip: none }, pop: { dev: eth0, ip: none } } }
  D: { members: { pop: { dev: eth1, ip: none }, site: { dev: eth0, ip: none } } }
