// A DHCP server (RFC 2131 §4.3).
import type { Daemon, DaemonContext } from '../../feature/feature.ts';
import { addTo } from '../../sim/group-by.ts';
import { HOUR, type Nanos, SECOND } from '../../sim/time.ts';
import type { Device } from '../../stack/devices/device.ts';
import { PrefixMap } from '../../stack/prefix-map.ts';
import type { ReceivedDatagram, UdpSocket } from '../../stack/udp.ts';
import {
  contains,
  formatAddress,
  type Ipv4,
  isIpv4,
  lengthOf,
  maskOf,
  UNSPECIFIED,
} from '../../wire/address.ts';
import {
  BOOTREPLY,
  BOOTREQUEST,
  circuitIdIn,
  DHCP_CLIENT_PORT,
  DHCP_SERVER_PORT,
  type DhcpMessage,
  type DhcpOptions,
  encodeDhcp,
} from '../../wire/dhcp.ts';
import { formatMac } from '../../wire/ethernet.ts';
import {
  DECLINED,
  LEASED,
  NO_POOL,
  NOT_LISTENING,
  POOL_EXHAUSTED,
  REFUSED,
  UNKNOWN_LEASE,
} from './events.ts';
import { LeaseFiles } from './lease-files.ts';
import { type Binding, type Client, Pool, type PoolConfig } from './pool.ts';
import { bindDhcp, sendToClient } from './socket.ts';

/** Longer than a client goes on requesting it. */
const OFFER_TIME: Nanos = 60 * SECOND;
const QUARANTINE: Nanos = HOUR;

export interface ServerConfig {
  /** The interfaces on which it listens. By default, all. */
  readonly interfaces?: readonly string[];
  readonly pools: readonly PoolConfig[];
}

/** One message, with what the server has worked out about it. */
interface Request {
  readonly message: DhcpMessage;
  readonly datagram: ReceivedDatagram;
  readonly client: Client;
  readonly pool: Pool;
}

export function clientOf({ chaddr: mac, options }: Pick<DhcpMessage, 'chaddr' | 'options'>): Client {
  const circuit = options.relayInfo && circuitIdIn(options.relayInfo);
  return {
    id: options.clientId ? Buffer.from(options.clientId).toString('hex') : formatMac(mac),
    mac,
    hostName: options.hostName,
    circuit: circuit && Buffer.from(circuit).toString(),
  };
}

function parametersOf({ subnet, maskLength, router, nameServers, domain }: PoolConfig): DhcpOptions {
  return {
    subnetMask: maskOf(maskLength ?? lengthOf(subnet)),
    routers: router === undefined ? undefined : [router],
    nameServers: nameServers.length > 0 ? nameServers : undefined,
    domainName: domain,
  };
}

function termsOf(config: PoolConfig): DhcpOptions {
  const leaseTime = config.leaseSeconds;
  const times = {
    leaseTime,
    renewalTime: Math.floor(leaseTime / 2),
    rebindingTime: Math.floor(leaseTime * 0.875),
  };
  return { ...times, ...parametersOf(config) };
}

/** Of a LAN's pools, the one that an address belongs to. */
function poolWith(pools: readonly Pool[], address: Ipv4): Pool | undefined {
  return (
    pools.find(({ config }) => address >= config.first && address <= config.last) ??
    pools.find(({ config }) => contains(config.subnet, address))
  );
}

/** Of a LAN's pools, the one that deals with a message. */
function poolOf(pools: readonly Pool[], client: Client, { ciaddr, options }: DhcpMessage): Pool {
  const reserving = pools.find(({ config }) => config.reservations.has(client.mac));
  if (reserving || pools.length === 1) return reserving ?? pools[0];
  const named = poolWith(pools, ciaddr || (options.requestedAddress ?? UNSPECIFIED));
  if (options.type !== 'DISCOVER') return named ?? pools[0];
  const preferred = [...pools.filter((pool) => pool.of(client)), ...(named ? [named] : []), ...pools];
  return preferred.find((pool) => pool.choose(client) !== undefined) ?? pools.at(-1)!;
}

export class DhcpServer implements Daemon<ServerConfig> {
  pools: readonly Pool[] = [];
  /** With all the pools of the subnet's LAN. */
  private bySubnet = new PrefixMap<Pool[]>();
  private readonly socket: UdpSocket;
  private readonly files: LeaseFiles<Binding>;
  /** The pools whose exhaustion has been logged. */
  private readonly exhausted = new WeakSet<Pool>();

  constructor(
    private readonly context: DaemonContext,
    public config: ServerConfig,
  ) {
    const { kernel, machine, scope } = context;
    this.files = new LeaseFiles(machine.systemDisk, scope, 'dhcp/server/');
    this.socket = bindDhcp(kernel, scope, { port: DHCP_SERVER_PORT }, (message, datagram) =>
      this.receive(message, datagram),
    );
    this.reconfigure(config);
  }

  /** The leases come from the disk, so even those of a pool that was taken away and put back are honoured. */
  reconfigure(config: ServerConfig): void {
    const { kernel } = this.context;
    this.config = config;
    const offers = this.pools.flatMap((pool) => pool.bindings()).filter(({ state }) => state === 'offered');
    this.pools = config.pools.map((each) => new Pool(each, kernel.sim));
    this.bySubnet = new PrefixMap();
    const byLan = new Map<string, Pool[]>();
    for (const pool of this.pools) {
      const { name, subnet } = pool.config;
      addTo(byLan, name, pool);
      this.bySubnet.set(subnet, byLan.get(name)!);
    }
    for (const binding of [...this.files.readAll(), ...offers])
      poolWith(this.poolsAt(binding.address), binding.address)?.put(binding);
  }

  /** Those of the LAN that has the address. */
  poolsAt(address: Ipv4): readonly Pool[] {
    return this.bySubnet.lookup(address) ?? [];
  }

  /** The address by which it chooses pools for the clients on one of its own links. */
  placeOf(iface: Device): Ipv4 {
    return (iface.addresses.find(({ address }) => this.poolsAt(address).length > 0) ?? iface).address;
  }

  listensOn({ name }: Device): boolean {
    return this.config.interfaces?.includes(name) ?? true;
  }

  private get now(): Nanos {
    return this.context.kernel.sim.now;
  }

  private receive(message: DhcpMessage, datagram: ReceivedDatagram): void {
    const { kernel } = this.context;
    if (message.op !== BOOTREQUEST) return;
    if (!this.listensOn(datagram.iface))
      return kernel.drop(datagram.frame, NOT_LISTENING, datagram.iface.name);
    // Where the client is: beside the relay, at its own address if it sent straight to us, or else on this link.
    const place =
      message.giaddr || (kernel.owns(datagram.destination) && message.ciaddr) || this.placeOf(datagram.iface);
    const pools = this.poolsAt(place);
    if (pools.length === 0) return kernel.drop(datagram.frame, NO_POOL, place);
    const client = clientOf(message);
    const pool = poolOf(pools, client, message);
    const request = { message, datagram, client, pool };
    const { type, serverId } = message.options;
    if (serverId !== undefined && !kernel.owns(serverId)) this.withdrawOffer(request);
    else if (type === 'DISCOVER') this.offer(request);
    else if (type === 'REQUEST') this.answerRequest(request);
    else if (type === 'DECLINE') this.setAside(request);
    else if (type === 'RELEASE') this.release(request);
    else if (type === 'INFORM') this.reply(request, { type: 'ACK', ...parametersOf(pool.config) });
  }

  /** An exhausted pool stays silent, which leaves the client to another server. */
  private offer(request: Request): void {
    const { message, datagram, client, pool } = request;
    const { kernel } = this.context;
    // It has let go of the address that it may not keep, and another client may be waiting for that one.
    const held = pool.of(client);
    if (held && pool.objection(client, held.address)) this.end(pool, held);
    const address = pool.choose(client, message.options.requestedAddress);
    if (address === undefined) {
      if (!this.exhausted.has(pool)) kernel.emit(POOL_EXHAUSTED, pool.config.subnet);
      this.exhausted.add(pool);
      return kernel.drop(datagram.frame, POOL_EXHAUSTED, pool.config.subnet);
    }
    if (!this.isLeased(pool.at(address)))
      pool.put({ ...client, address, state: 'offered', until: this.now + OFFER_TIME });
    this.reply(request, { type: 'OFFER', ...termsOf(pool.config) }, address);
  }

  /** The client chose another server. */
  private withdrawOffer({ client, pool }: Request): void {
    const binding = pool.of(client);
    if (binding?.state === 'offered') pool.put({ ...binding, until: this.now });
  }

  /** RFC 2131 §4.3.2. */
  private answerRequest(request: Request): void {
    const { message, datagram, client, pool } = request;
    const address = message.ciaddr || (message.options.requestedAddress ?? UNSPECIFIED);
    if (!contains(pool.config.subnet, address)) {
      if (pool.config.timid) return this.context.kernel.drop(datagram.frame, UNKNOWN_LEASE, address);
      return this.refuse(request, address, 'wrong network');
    }
    const objection = pool.objection(client, address);
    // What it has no record of may be another server's lease. But one that is in use it adopts, if it can:
    // that is how it recovers from a lost disk.
    const isOwn = message.options.serverId !== undefined || pool.at(address) !== undefined;
    const isHere = this.context.kernel.owns(datagram.destination) && message.giaddr === UNSPECIFIED;
    const isKnown = isOwn || isHere || pool.config.reservations.has(client.mac);
    if (!isKnown && (objection || message.ciaddr === UNSPECIFIED)) {
      return this.context.kernel.drop(datagram.frame, UNKNOWN_LEASE, address);
    }
    if (objection) this.refuse(request, address, objection);
    else this.grant(request, address);
  }

  private grant(request: Request, address: Ipv4): void {
    const { client, pool } = request;
    // A client has one address on a subnet (RFC 2131 §4.2).
    const held = pool.of(client);
    if (held && held.address !== address) this.end(pool, held);
    const before = this.isLeased(pool.at(address)) ? pool.at(address) : undefined;
    if (!before) this.context.kernel.emit(LEASED, { address, client: client.hostName ?? client.id });
    // Never shorter than what was promised before: this ACK may be lost.
    const until = Math.max(this.now + pool.config.leaseSeconds * SECOND, before?.until ?? 0);
    const binding: Binding = {
      ...client,
      circuit: client.circuit ?? before?.circuit,
      address,
      state: 'leased',
      until,
    };
    this.record(pool, binding, () => this.reply(request, { type: 'ACK', ...termsOf(pool.config) }, address));
  }

  private refuse(request: Request, address: Ipv4, cause: string): void {
    this.context.kernel.emit(REFUSED, { address, mac: request.client.mac, cause });
    this.reply(request, { type: 'NAK', message: cause });
  }

  private setAside({ message, client, pool }: Request): void {
    const binding = pool.at(message.options.requestedAddress ?? UNSPECIFIED);
    if (binding?.id !== client.id) return;
    this.context.kernel.emit(DECLINED, { address: binding.address, mac: client.mac });
    this.record(pool, { ...binding, state: 'declined', until: this.now + QUARANTINE });
  }

  private release({ message, client, pool }: Request): void {
    const binding = pool.at(message.ciaddr);
    if (binding?.id === client.id) this.end(pool, binding);
  }

  private end(pool: Pool, binding: Binding): void {
    if (!this.isLeased(binding)) return;
    this.exhausted.delete(pool);
    this.record(pool, { ...binding, state: 'released', until: this.now });
  }

  private isLeased(binding: Binding | undefined): boolean {
    return binding?.state === 'leased' && binding.until > this.now;
  }

  /** A lease is on the disk before it is acknowledged (RFC 2131 §3.1), or a restart could give it twice. */
  private record(pool: Pool, binding: Binding, synced?: () => void): void {
    pool.put(binding);
    this.files.write(formatAddress(binding.address), binding, synced);
  }

  private reply({ message, datagram }: Request, options: DhcpOptions, yiaddr = UNSPECIFIED): void {
    const { iface, destination } = datagram;
    const { giaddr, ciaddr } = message;
    const isUnicast = this.context.kernel.owns(destination);
    const source = isUnicast && isIpv4(destination) ? destination : iface.address;
    const isNak = options.type === 'NAK';
    // RFC 3046 §2.2 and RFC 6842: both are sent back as they came.
    const { relayInfo, clientId } = message.options;
    const reply: DhcpMessage = {
      op: BOOTREPLY,
      hops: 0,
      xid: message.xid,
      secs: 0,
      broadcast: message.broadcast || isNak,
      ciaddr: options.type === 'ACK' ? ciaddr : UNSPECIFIED,
      yiaddr,
      siaddr: UNSPECIFIED,
      giaddr,
      chaddr: message.chaddr,
      options: { ...options, serverId: source, clientId, relayInfo },
    };
    // §4.1 has a NAK broadcast, but that would not reach a client that renews from beyond a router.
    const isDirect = isUnicast && ciaddr !== UNSPECIFIED && !(isNak && iface.onLink(ciaddr));
    if (giaddr !== UNSPECIFIED) this.socket.send(giaddr, DHCP_SERVER_PORT, encodeDhcp(reply), { source });
    else if (isDirect) this.socket.send(ciaddr, DHCP_CLIENT_PORT, encodeDhcp(reply), { source });
    else sendToClient(this.socket, iface, reply);
  }
}
