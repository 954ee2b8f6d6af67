// An imported AS graph, with a hub and with ASes that have no provider, against the model.
import { expect, test } from 'vitest';
import { asGraph, SHAPE_OF_1998 } from '../../bench/as-graph.ts';
import { importText } from '../../src/topology/import/import.ts';
import { labOf, runOk, show } from '../support/lab.ts';
import { type Internet, solve } from './model.ts';

function linksIn(text: string): number[][] {
  return text.match(/^\d.*/gm)!.map((line) => line.split('|').map(Number));
}

/** The importer gives out loopbacks, and so router IDs, in the order of the AS numbers. */
function internetOf(links: number[][]): Internet {
  const asns = [...new Set(links.flatMap(([a, b]) => [a, b]))];
  const routers = new Map(asns.map((asn) => [asn, { name: `as${asn}`, asn, id: asn, place: 0 }]));
  const peerings = links.map(([first, second, kind]) => ({
    a: routers.get(second)!,
    b: routers.get(first)!,
    relation: kind === 0 ? ('peer' as const) : ('provider' as const),
  }));
  return { routers: [...routers.values()], peerings };
}

function expectModel(lab, internet: Internet): void {
  const wanted = new Map(internet.routers.map(({ name }) => [name, [] as string[]]));
  for (const { asn } of internet.routers) {
    for (const [{ name }, choice] of solve(internet, asn))
      if (choice) wanted.get(name)!.push(choice.asPath.join(' '));
  }
  for (const [name, paths] of wanted) {
    const best = show(lab, `${name}: show bgp`).filter((path) => path.best);
    expect(best.map(({ asPath }) => asPath.join(' ')).sort(), name).toEqual(paths.sort());
  }
}

test('an imported graph has the routes of the model, also without its hub, and once that is back', async () => {
  const text = asGraph(50);
  const links = linksIn(text);
  const internet = internetOf(links);
  const degreeOf = (asn: number) => links.filter(([a, b]) => a === asn || b === asn).length;
  const [hub] = internet.routers.toSorted((a, b) => degreeOf(b.asn) - degreeOf(a.asn));
  const lab = labOf(importText(text, 'as-rel.txt').document);
  await runOk(lab, ['wait converged']);
  expectModel(lab, internet);
  await runOk(lab, [`node ${hub.name} crash`, 'wait converged']);
  expectModel(lab, internetOf(links.filter(([a, b]) => a !== hub.asn && b !== hub.asn)));
  await runOk(lab, [`node ${hub.name} restart`, 'wait converged']);
  expectModel(lab, internet);
});

test("the benchmark's graph has the shape of 1998", () => {
  const links = linksIn(asGraph());
  const degrees = new Map<number, number>();
  for (const asn of links.flatMap(([a, b]) => [a, b])) degrees.set(asn, (degrees.get(asn) ?? 0) + 1);
  const customers = new Set(links.filter(([, , kind]) => kind === -1).map(([, customer]) => customer));
  expect({
    ases: degrees.size,
    links: links.length,
    peerings: links.filter(([, , kind]) => kind === 0).length,
    withoutProvider: degrees.size - customers.size,
    mostNeighbors: Math.max(...degrees.values()),
  }).toEqual(SHAPE_OF_1998);
});
