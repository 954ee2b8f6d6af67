import type { Feature, Protocol } from '../../feature/feature.ts';
import { DEVICES } from '../../feature/tables/devices.ts';
import { STP_SAP } from '../../wire/bpdu.ts';
import { BRIDGE, bridgesOf } from './bridge.ts';
import { check, doubts } from './check.ts';
import { checkNode, compile, SETTINGS } from './compile.ts';
import { dissectBpdu } from './dissect.ts';
import { isBridge } from './settings.ts';
import { commands } from './show/commands.ts';
import { answer, explain, hazards } from './show/explain.ts';
import { overlays } from './show/overlays.ts';
import { VLAN } from './subinterface.ts';

/** The trees run in their bridges, as in Linux's kernel. This only tells `wait converged` of them. */
const SPANNING_TREES: Protocol<true> = {
  read: (config) =>
    [...config.rows(DEVICES).values()].some(({ link }) => isBridge(link) && link.stp) || undefined,
  start: ({ kernel }) => ({
    pending: (since) =>
      bridgesOf(kernel)
        .map(({ tree }) => tree?.pending(since))
        .find(Boolean),
  }),
};

/** Switches, their spanning trees, and VLANs. */
export const switching: Feature = {
  name: 'switching',
  settings: SETTINGS,
  check,
  checkNode,
  doubts,
  compile,
  linkKinds: [BRIDGE, VLAN],
  protocols: [SPANNING_TREES],
  commands,
  overlays,
  answer,
  explain,
  hazards,
  dissectors: { [`llc ${STP_SAP}`]: dissectBpdu },
};
