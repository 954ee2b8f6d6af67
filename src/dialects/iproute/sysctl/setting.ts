// The topology's `sysctl` key, and the switches that `defaults: linux` sets.
import { type Edit, setRow } from '../../../feature/config.ts';
import { hasLinuxDefaults } from '../../../feature/defaults.ts';
import type { NodePlan, Plan, Report } from '../../../feature/plan.ts';
import { keyOf, KNOWN_SYSCTLS, SYSCTLS } from '../../../feature/tables/sysctls.ts';
import { CORE } from '../../../topology/yaml/settings.ts';
import { accepts, fateOf, findSysctl, isEmulated, normalKey } from './keys.ts';
import { tcpSwitches } from './tcp-setting.ts';

export function checkSysctls(node: NodePlan, plan: Plan, report: Report): void {
  for (const [written, value] of CORE.sysctl.of(node) ?? []) {
    const path = CORE.sysctl.pathIn(node, written);
    const key = normalKey(written);
    const { sysctl } = findSysctl(KNOWN_SYSCTLS, key) ?? {};
    const [least, most] = sysctl?.range ?? [];
    if (sysctl && !accepts(sysctl, value)) {
      const range = most === undefined ? '' : ` from ${least} to ${most}`;
      const expected = sysctl.text?.expected ?? `a whole number${range}`;
      report.error(path, `\`${key}\` takes ${expected}, not \`${value}\``);
    } else if (sysctl ? !isEmulated(sysctl, value) : fateOf(key) === 'lacking') {
      report.warn(path, `\`${key}=${value}\` is not emulated, so results may differ from Linux's`, {
        mayDiffer: true,
      });
    } else if (!sysctl && !fateOf(key)) {
      // A lab that ran on Linux may have a key that hoplab has never heard of.
      report[hasLinuxDefaults(plan) ? 'warn' : 'error'](path, `hoplab knows no sysctl \`${key}\``);
    }
  }
}

export function compileSysctls(node: NodePlan, plan: Plan): Edit[] {
  const written = CORE.sysctl.of(node) ?? new Map<string, string>();
  const tcp = tcpSwitches(node, plan);
  const defaults = (hasLinuxDefaults(plan) ? KNOWN_SYSCTLS : []).flatMap((sysctl) => {
    const key = keyOf(sysctl);
    const value = (sysctl.text ?? sysctl).onLinux;
    if (value === undefined || written.has(key) || tcp.has(key)) return [];
    return setRow(SYSCTLS, key, { value: String(value) }, undefined);
  });
  const chosen = [...tcp]
    .filter(([key]) => !written.has(key))
    .map(([key, { value, path }]) => setRow(SYSCTLS, key, { value }, plan.originOf(path)));
  const slashed = [...written]
    .filter(([key]) => normalKey(key) !== key)
    .map(([key, value]) =>
      setRow(SYSCTLS, normalKey(key), { value }, plan.originOf(CORE.sysctl.pathIn(node, key))),
    );
  return [...defaults, ...chosen, ...slashed];
}
