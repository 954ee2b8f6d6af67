# `hoplab init` runs this script, and gives out only its capture.
name: http-capture

routers:
  home:
    routes: { default: isp }
    nat: { outside: line }
  isp:
    routes: { default: far }
  far:
    routes: { default: isp }
    firewall:
      default: accept
      rules: [{ protocol: tcp, port: __SILENT__, action: drop }]

hosts:
  laptop:
    files:
      /root/visit.sh: |
        get() { curl -s -m 2 -o /dev/null "$@"; }
        site=http://www.example.com
        get -L $site/news
        for picture in __FIRST__ __MISSING__ __LAST__; do get $site/news/$picture.png; done
        for icon in $(seq 8 __CONNECTIONS__); do get $site/news/icon$icon.png; done
        get -u ada:__WORD____PIN__ $site/account.html
      /root/knock.sh: |
        for port in __SILENT__ __CLOSED__; do nc -z -w 4 www.example.com $port; done
        true
      /root/download.sh: |
        id=$(seq -s '' 999 | head -c $((__ACK__ - 101)))
        curl -s -o /dev/null -H "Cookie: id=$id" http://www.example.com/data.txt
  resolver:
  root:
  tld:
  ns1:
  ns2:
  web:
    startup: |
      mkdir -p /var/www/html/news
      cd /var/www/html
      echo "<h1>Your account</h1>" > account.html
      seq 9999 | head -c __BYTES__ > data.txt
      cd news
      echo "<h1>News</h1>" > index.html
      for picture in __FIRST__ __LAST__; do echo picture > $picture.png; done
      for icon in $(seq 8 __CONNECTIONS__); do echo icon > icon$icon.png; done
      systemctl start apache2

lans:
  house: { subnet: 192.168.1.0/24, members: [home, laptop] }
  racks: { subnet: 100.64.0.0/24, members: [isp, resolver] }
  names:
    subnet: 192.0.2.0/24
    members: { isp: 192.0.2.1, root: 192.0.2.4, tld: 192.0.2.9, ns1: 192.0.2.17, ns2: 192.0.2.__NS__ }
  hosting: { subnet: 198.51.100.0/24, members: [far, web], mtu: __MTU_TENS__0 }

links:
  - { name: line, subnet: 203.0.113.0/24, members: { isp: 203.0.113.1, home: 203.0.113.__PUBLIC__ }, delay: 5ms }
  - { name: ocean, members: [isp, far], delay: __DELAY__ms }

systems:
  dns:
    root: root
    tld: tld
    zones: { example.com: [ns1], example.net: [ns2] }
    resolvers: [resolver]
    ttl: __TTL_HUNDREDS__99s
    names:
      www.example.com: edge__EDGE__.example.net
      edge__EDGE__.example.net: web

script:
  - wait 1s
  - laptop: bash /root/visit.sh
  - laptop: bash /root/knock.sh
  - wait 88s
  - drop messages --from web --skip __SKIP__ --count 1
  - laptop: bash /root/download.sh
  - wait 1s
