interface Topic {
  readonly name: string;
  readonly about: string;
  /** A feature that no topic has, such as a user's own, is a topic by itself. */
  readonly features: readonly string[];
  /** The node in an example that is made from a command's usage. */
  readonly node: string;
}

function topic(name: string, node: string, about: string, features: string): Topic {
  return { name, node, about, features: features.split(', ') };
}

/** They must fit one screen of 80 by 24. */
// oxfmt-ignore
export const TOPICS: readonly Topic[] = [
  topic('time', 'r1', 'wait, schedule a step, add a caption', 'time, help'),
  topic('faults', 'r1', 'cut links, crash nodes, partition, lose messages, chaos', 'faults, directed faults, chaos'),
  topic('config', 'r1', 'change, show and save the running configuration', 'configuration, saving'),
  topic('probes', 'alice', 'ping, traceroute, why, curl, iperf, flows and plots', 'why, ping, traceroute, http, iperf, punch, flows, plot'),
  topic('tables', 'r1', 'routes, ARP, interfaces, sockets, drops, the log', 'kernel, sockets, overview'),
  topic('switching', 's1', 'the spanning tree and VLANs', 'switching'),
  topic('routing', 'r1', 'OSPF, BGP, RIP, VRRP and tunnels', 'ospf, bgp, rip, vrrp, tunnels, routing policy'),
  topic('services', 'r1', 'DNS, DHCP, router advertisements, NAT and the firewall', 'dns, dhcp, ra, nat, firewall'),
  topic('multicast', 'r1', 'join and send to groups; IGMP and PIM', 'igmp, pim'),
  topic('linux', 'r1', 'ip, ifconfig, tcpdump, iptables, dig, wget, nc', 'iproute, tcpdump, iptables, clients'),
  topic('daemons', 'r1', "FRR's vtysh, BIND, dhcpd, dnsmasq, web servers", 'frr, keepalived, isc, radvd, dnsmasq, web servers'),
  topic('shell', 'r1', "a node's shell: systemctl, cat, grep and the like", 'shell'),
  topic('programs', 'n1', 'call your own programs, count their messages, RPC', 'program, messages, wire, transfer, rpc, maelstrom'),
  topic('clocks', 'n1', 'clock synchronization and logical time', 'clocks, logical'),
  topic('coordination', 'n1', 'mutual exclusion, elections and group messages', 'mutex, election, group'),
  topic('consensus', 'n1', 'Paxos, Raft and ZooKeeper', 'paxos, multi-paxos, raft, zookeeper, recipes'),
  topic('stores', 'n1', 'key-value stores, their workloads and consistency checks', 'kv, primary-backup, quorum, causal, cache, shared, kv cluster, doris'),
  topic('databases', 'db1', "transactions, and MySQL's replication", 'transactions, mysql'),
  topic('apps', 'alice', 'the file service and the search engine', 'files, search'),
];

/** The commands that serve a subject, though they are of another feature and do not have it in their names. */
// oxfmt-ignore
export const RELATED: Readonly<Record<string, string>> = {
  faults: 'link',
  config: 'show warnings, vtysh, sysctl',
  probes: 'dig, tcpdump, nc, iperf3',
  switching: 'show mac, bridge, brctl, vconfig',
  stp: 'show bridge, brctl, bridge',
  vlan: 'bridge, vconfig, ip',
  routing: 'show route, vtysh',
  route: 'ip, traceroute, why',
  ospf: 'show route, vtysh',
  bgp: 'show route, vtysh',
  rip: 'show route, vtysh',
  vrrp: 'keepalived, vtysh',
  tunnels: 'ip',
  multicast: 'vtysh',
  pim: 'vtysh',
  ipv6: 'show neighbors, clear neighbors, show advertisements, show route, ping6, traceroute6, ip, ip6tables, radvd',
  icmp: 'ping, pingall, traceroute',
  tcp: 'iperf, show sockets, record flows, show flows, plot flows, plot sequence, plot, why, iperf3, ss, netstat, nc, tcpdump, sysctl',
  udp: 'iperf, show sockets, record flows, show flows, punch, why, iperf3, ss, netstat, nc, tcpdump',
  sockets: 'ss, netstat',
  iperf: 'iperf3',
  queues: 'record flows, show flows, plot flows, show drops, tc',
  http: 'wget, links, apachectl, nginx, python3',
  dns: 'host, nslookup, getent, named, rndc, named-checkconf, named-checkzone, dnsmasq',
  dhcp: 'dhclient, dhcpd, dhcrelay, dnsmasq',
  ra: 'radvd',
  nat: 'punch, iptables, conntrack',
  firewall: 'show flows, clear flows, iptables, iptables-save, iptables-restore, conntrack, dmesg',
  clocks: 'node',
  raft: 'put, get, cas, workload, check, check consensus',
  'multi-paxos': 'put, get, cas, workload, check, check consensus',
  paxos: 'show multi-paxos',
  consensus: 'put, get, cas, workload, check',
  zookeeper: 'zk lock, zk unlock, workload zk-lock, show recipes, check consensus',
  'primary-backup': 'put, get, cas, workload, check',
  quorum: 'put, get, workload, check',
  causal: 'put, get, workload, check',
  cache: 'put, get, workload, check',
  doris: 'put, get, workload, check',
  'kv cluster': 'put, get, workload, check',
  maelstrom: 'nemesis',
};
