import { expect, test } from 'vitest';
import { deleteRow, indexBy, NodeConfig, setRow, type Table } from '../../src/feature/config.ts';

const PORTS: Table<{ name: string; master: string }> = { name: 'ports' };
const BY_MASTER = indexBy(PORTS, ({ master }) => master);

const port = (name: string, master: string) => setRow(PORTS, name, { name, master }, undefined);
const portsOf = (config: NodeConfig, master: string) =>
  config
    .indexed(BY_MASTER)
    .of(master)
    .map(({ name }) => name)
    .sort();

test('an index follows the rows that come, change and go', () => {
  const config = new NodeConfig();
  expect(portsOf(config, 'br0')).toEqual([]);
  config.store([port('a', 'br0'), port('b', 'br0')]);
  expect(portsOf(config, 'br0')).toEqual(['a', 'b']);
  config.store([port('a', 'br1'), port('c', 'br0'), deleteRow(PORTS, 'b'), deleteRow(PORTS, 'never')]);
  expect([portsOf(config, 'br0'), portsOf(config, 'br1')]).toEqual([['c'], ['a']]);
});

test("a copy's edits leave the original's index alone", () => {
  const config = NodeConfig.of([port('a', 'br0')]);
  expect(portsOf(config, 'br0')).toEqual(['a']);
  const copy = config.copy();
  copy.store([port('b', 'br0')]);
  expect([portsOf(config, 'br0'), portsOf(copy, 'br0')]).toEqual([['a'], ['a', 'b']]);
});
