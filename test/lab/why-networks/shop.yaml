defaults: linux
routers:
  wall:
    startup: |
      ip addr add 203.0.113.2/24 dev eth0
      ip addr add 172.16.1.1/24 dev eth1
      ip addr add 192.168.5.1/24 dev eth2
      iptables -P FORWARD DROP
      iptables -A FORWARD -m conntrack --ctstate ESTABLISHED,RELATED -j ACCEPT
      iptables -A FORWARD -i eth2 -j ACCEPT
      iptables -A FORWARD -i eth0 -o eth1 -p tcp --dport 80 -j ACCEPT
      iptables -t nat -A POSTROUTING -o eth0 -j MASQUERADE
      iptables -t nat -A PREROUTING -d 203.0.113.2 -p tcp --dport 80 -m statistic --mode nth --every 2 --packet 0 -j DNAT --to-destination 172.16.1.11:80
      iptables -t nat -A PREROUTING -d 203.0.113.2 -p tcp --dport 80 -j DNAT --to-destination 172.16.1.12:80
      systemctl start isc-dhcp-server
    files:
      /etc/default/isc-dhcp-server: INTERFACESv4="eth2"
      /etc/dhcp/dhcpd.conf: |
        subnet 192.168.5.0 netmask 255.255.255.0 {
          range 192.168.5.100 192.168.5.120;
          option routers 192.168.5.1;
          option domain-name-servers 172.16.1.53;
        }
hosts:
  app1: { startup: [ip addr add 172.16.1.11/24 dev eth0, ip route add default via 172.16.1.1, systemctl start apache2] }
  app2: { startup: [ip addr add 172.16.1.12/24 dev eth0, ip route add default via 172.16.1.1, systemctl start nginx] }
  names:
    startup: [ip addr add 172.16.1.53/24 dev eth0, ip route add default via 172.16.1.1, systemctl start named]
    files:
      /etc/bind/named.conf.options: |
        options { directory "/var/cache/bind"; allow-query { 192.168.5.0/24; localhost; }; };
      /etc/bind/named.conf.local: |
        zone "shop.test" { type master; file "/etc/bind/db.shop"; };
      /etc/bind/db.shop: |
        $TTL 60
        @ IN SOA ns.shop.test. root.shop.test. 1 3600 60 86400 5
        @ IN NS ns.shop.test.
        ns IN A 172.16.1.53
        app.shop.test. IN A 172.16.1.11
  staff: { startup: [dhclient eth0] }
  buyer: { startup: [ip addr add 203.0.113.77/24 dev eth0] }
lans:
  OUT: { members: { wall: { dev: eth0, ip: none }, buyer: { dev: eth0, ip: none } } }
  DMZ: { members: { wall: { dev: eth1, ip: none }, app1: { dev: eth0, ip: none }, app2: { dev: eth0, ip: none }, names: { dev: eth0, ip: none } } }
  INS: { members: { wall: { dev: eth2, ip: none }, staff: { dev: eth0, ip: none } } }
