// A large zone: loading it, transferring it to a secondary, and answering from it through a resolver.
import { type Bench, scratchFile, timeRun } from './measure.ts';

const QUERIES = 2000;

function zoneOf(records: number): string {
  const kinds = [
    (index: number): string => `A 10.${index >> 16}.${(index >> 8) & 255}.${index & 255}`,
    (index: number): string => `MX 10 host${index - 1}`,
    (index: number): string => `TXT "asset ${index}"`,
    (index: number): string => `CNAME host${index - 3}`,
  ];
  const lines = Array.from(
    { length: records },
    (_, index) => `host${index} ${kinds[index % kinds.length](index)}`,
  );
  return ['$TTL 1h', '@ SOA ns admin 1 1d 1h 1w 5m', '@ NS ns', 'ns A 10.0.0.53', ...lines, ''].join('\n');
}

function measure(records: number): object {
  const primary = { services: { dns: { zones: { '.': scratchFile('root.zone', zoneOf(records)) } } } };
  const topology = (others: object): object => ({
    hosts: { primary, ...others },
    lans: { lan: { members: ['primary', ...Object.keys(others)] } },
  });
  const load = timeRun(topology({ client: {} }), ['wait 1s']);
  const secondary = { services: { dns: { secondary: { '.': 'primary' } } } };
  const transfer = timeRun(topology({ secondary }), ['wait converged', 'secondary: show dns']);
  const [copy] = (transfer.lines[1].result as { zones: { records: number }[] }).zones;
  if (copy.records !== records + 3) throw new Error(`the secondary has ${copy.records} records`);
  const steps = Array.from(
    { length: QUERIES },
    (_, index) => `client: dig @resolver host${(index * records) / QUERIES}`,
  );
  const queries = timeRun(topology({ client: {}, resolver: { services: { dns: {} } } }), steps);
  if (queries.lines.some(({ result }) => (result as { rcode: string }).rcode !== 'NOERROR')) {
    throw new Error('a name was not resolved');
  }
  return {
    records,
    loadCpuSeconds: load.cpuSeconds,
    transferCpuSeconds: transfer.cpuSeconds - load.cpuSeconds,
    cpuMicrosecondsPerRecord: (1e6 * transfer.cpuSeconds) / records,
    cpuMicrosecondsPerDig: (1e6 * (queries.cpuSeconds - load.cpuSeconds)) / QUERIES,
    peakMiB: transfer.peakMiB,
  };
}

export const bench: Bench = () => [10_000, 100_000].map(measure);
