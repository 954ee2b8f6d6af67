// Many rules on one node: appended, inserted at one place, checked first, deleted again, and restored from a file.
import { Lab } from '../src/lab/lab.ts';
import { Ruleset } from '../src/stack/netfilter/ruleset.ts';

function rulesOf(count: number, place: string): string[] {
  return Array.from(
    { length: count },
    (_, index) =>
      `${place} -s 172.${16 + (index >> 16)}.${(index >> 8) & 255}.${index & 255} -p tcp --dport 22 -j DROP`,
  );
}

const WAYS: Record<string, (count: number) => string[]> = {
  append: (count) => rulesOf(count, 'iptables -A INPUT'),
  insert: (count) => ['iptables -A INPUT -j LOG', ...rulesOf(count - 1, 'iptables -I INPUT 2')],
  check: (count) => rulesOf(count, 'INPUT').map((rule) => `iptables -C ${rule} || iptables -A ${rule}`),
  delete: (count) => [
    ...rulesOf(count, 'iptables -A INPUT'),
    ...rulesOf(count, 'iptables -D INPUT').reverse(),
  ],
  restore: (count) => ['iptables-restore <<END', '*filter', ...rulesOf(count, '-A INPUT'), 'COMMIT', 'END'],
};

async function measure(way: string, rules: number): Promise<object> {
  const topology = JSON.stringify({ hosts: { a: { startup: WAYS[way](rules).join('\n') } } });
  const before = process.cpuUsage();
  const lab = Lab.parse(topology);
  await lab.runScript(['wait converged']);
  const { user, system } = process.cpuUsage(before);
  const loaded = Ruleset.of(lab.world.node('a').kernel!).filter.size;
  if (loaded !== (way === 'delete' ? 0 : rules)) throw new Error(`${way} left ${loaded} of ${rules} rules`);
  lab.close();
  return { way, rules, cpuSeconds: (user + system) / 1e6, microsecondsPerRule: (user + system) / rules };
}

export async function bench(): Promise<object[]> {
  // Not counted: it lets the compiler warm up.
  await measure('append', 5000);
  const rows: object[] = [];
  for (const way of Object.keys(WAYS)) {
    // These two name each rule twice, and 40,000 would be past the limit of a startup's length.
    const sizes = ['check', 'delete'].includes(way) ? [2500, 10_000] : [2500, 10_000, 40_000];
    for (const rules of sizes) rows.push(await measure(way, rules));
  }
  return rows;
}
