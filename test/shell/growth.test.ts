import { expect, test } from 'vitest';
import { labOf, runOk } from '../support/lab.ts';

test('a list that grows by a word at a time stays within the limit on work', async () => {
  const startup = 'for x in $(seq 6000); do y="$y $x"; z=$x,${z}; done; echo "${#y} ${z:0:9}" > /tmp/list';
  const [{ result }] = await runOk(labOf({ hosts: { a: { startup } } }), [{ line: 'a: cat /tmp/list' }]);
  // 22,893 digits and 6,000 spaces.
  expect(result).toMatchObject({ output: '28893 6000,5999\n' });
});

test.each(["sed 's/ /,/g'", "sed -E 's/ +/,/g'"])('%s on one long line stays within it too', async (sed) => {
  const line = `a: echo $(seq 6000) | ${sed} | tail -c 10`;
  const [{ result }] = await runOk(labOf({ hosts: ['a'] }), [{ line }]);
  expect(result).toMatchObject({ output: '5999,6000\n' });
});

test('a loop over the switches of many devices stays within it too', async () => {
  const startup = `for i in $(seq 300); do ip link add d$i type dummy; done
    for f in /proc/sys/net/ipv4/conf/d*/rp_filter; do echo 1 > $f; done
    cat /proc/sys/net/ipv4/conf/d7/rp_filter=0`;
  const lab = labOf({ hosts: { a: { startup } } });
  await runOk(lab, ['wait 1s']);
  const { interfaces } = lab.world.node('a').kernel!;
  expect(interfaces.filter(({ tuning }) => tuning.reversePath === 'strict')).toHaveLength(300);
});
