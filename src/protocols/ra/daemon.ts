import type { Daemon, DaemonContext, TableProtocol } from '../../feature/feature.ts';
import { IPV6_FORWARD } from '../../feature/tables/ipv6-sysctls.ts';
import { SYSCTLS } from '../../feature/tables/sysctls.ts';
import { Advertiser } from './advertiser.ts';
import { type AdvertisementRow, ADVERTISEMENTS } from './tables.ts';

interface Settings {
  readonly rows: readonly AdvertisementRow[];
  /** Only so that a change of it is heard. */
  readonly forwarding: string | undefined;
}

/** Keeps an advertiser on each interface that has a row. */
class AdvertisingDaemon implements Daemon<Settings> {
  readonly advertisers = new Map<string, Advertiser>();

  constructor(
    private readonly context: DaemonContext,
    private settings: Settings,
  ) {
    const { kernel, scope } = context;
    kernel.interfaceChanged.on(scope, ({ name }) => this.follow(name));
    kernel.ipv6.icmp.solicited.on(scope, ({ name }, host) => this.advertisers.get(name)?.answer(host));
    this.reconfigure(settings);
  }

  reconfigure(settings: Settings): void {
    this.settings = settings;
    for (const dev of new Set([...this.advertisers.keys(), ...settings.rows.map((row) => row.dev)]))
      this.follow(dev);
  }

  stop(): void {
    for (const advertiser of this.advertisers.values()) advertiser.sayGoodbye();
  }

  pending(): string | undefined {
    const busy = [...this.advertisers.values()].find(({ hasNews }) => hasNews);
    return busy && `a router advertisement is due on ${busy.device.name}`;
  }

  private follow(dev: string): void {
    const { kernel, scope } = this.context;
    const row = this.settings.rows.find((each) => each.dev === dev);
    const device = kernel.interface(dev);
    const known = this.advertisers.get(dev);
    if (known && row && known.device === device) {
      known.row = row;
      return known.follow();
    }
    known?.sayGoodbye();
    known?.scope.close();
    this.advertisers.delete(dev);
    if (row && device) this.advertisers.set(dev, new Advertiser(kernel, device, row, scope.child()));
  }
}

export const ADVERTISING: TableProtocol<Settings, AdvertisingDaemon> = {
  read(config) {
    const rows = [...config.rows(ADVERTISEMENTS).values()].filter(({ enabled = true }) => enabled);
    return rows.length > 0 ? { rows, forwarding: config.row(SYSCTLS, IPV6_FORWARD)?.value } : undefined;
  },
  start: (context, settings) => new AdvertisingDaemon(context, settings),
};
