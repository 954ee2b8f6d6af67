import type { Lab } from '../../src/lab/lab.ts';
import { describeEvent } from '../../src/sim/trace.ts';
import { show } from '../support/lab.ts';

/** r1 - r2 - ..., where rN is AS 6500N and announces 20.N.0.0/16. Each argument adds to one router's `bgp`. */
export function line(...extras: Record<string, any>[]) {
  const names = extras.map((_, index) => `r${index + 1}`);
  const routers = extras.map(({ neighbors, ...extra }, index): [string, any] => {
    const adjacent = [names[index - 1], names[index + 1]].filter(Boolean).map((name) => [name, {}]);
    const n = index + 1;
    const bgp = { asn: 65_000 + n, networks: [`20.${n}.0.0/16`], ...extra };
    return [
      names[index],
      {
        loopback: `20.${n}.0.1`,
        bgp: { ...bgp, neighbors: { ...Object.fromEntries(adjacent), ...neighbors } },
      },
    ];
  });
  const links: any[] = names.slice(1).map((name, index) => [names[index], name]);
  return { routers: Object.fromEntries(routers), links };
}

/** The best AS path to each prefix. */
export function bestPaths(lab: Lab, router: string): Record<string, number[]> {
  const best = show(lab, `${router}: show bgp`).filter((path: any) => path.best);
  return Object.fromEntries(best.map((path: any) => [path.prefix, path.asPath]));
}

export function routeTo(lab: Lab, router: string, prefix: string) {
  return show(lab, `${router}: show route`).find((route: any) => route.prefix === prefix);
}

export function logged(lab: Lab, name: string, router?: string): string[] {
  const events = lab.world.sim.trace.log(router);
  return events.filter(({ type }) => type.topic === 'bgp' && type.name === name).map(describeEvent);
}
