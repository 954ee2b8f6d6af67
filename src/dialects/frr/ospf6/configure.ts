// `router ospf6`, and `ipv6 ospf6 ...` under an interface.
import type { Edit } from '../../../feature/config.ts';
import { Refused } from '../../../feature/utility.ts';
import { areaIdOf } from '../../../protocols/ospf/config/area-name.ts';
import { type AuthenticationType, type NetworkType } from '../../../protocols/ospf/config/tables.ts';
import { formatAddress } from '../../../wire/address.ts';
import { INTERFACE } from '../modes.ts';
import { sharedAreaCommands, typeCommand } from '../ospf/areas.ts';
import { interfaceFields, setInterface, sharedInterfaceCommands } from '../ospf/interface.ts';
import { processFields, sharedProcessCommands } from '../ospf/process.ts';
import { AREA, areaIn, type AreaValues, METRIC, OSPF6D } from '../ospf/values.ts';
import { type Command, type Context, harmless, lacking } from '../part.ts';

const { tables } = OSPF6D;

function joinArea(name: string, values: AreaValues, context: Context): Edit[] {
  const before = context.config.row(tables.interfaces, name)?.area;
  if (before !== undefined && areaIdOf(before) !== values.areaId)
    throw new Refused(`${name} already attached to Area ${formatAddress(areaIdOf(before))}`);
  return setInterface(tables, name, { area: areaIn(values, context) }, context);
}

function leaveArea(name: string, context: Context): Edit[] {
  return setInterface(tables, name, { area: undefined }, context);
}

export function processCommands(): Command[] {
  const { mode } = OSPF6D;
  const field = processFields(OSPF6D);
  return [
    ...sharedProcessCommands(OSPF6D),
    ...sharedAreaCommands(OSPF6D),
    typeCommand(
      OSPF6D,
      'nssa',
      `{default-information-originate [{metric ${METRIC}|metric-type (1-2)}]|no-summary}`,
    ),
    {
      mode,
      usage: `interface IFNAME$name ${AREA}`,
      help: 'Enable routing on an interface, as Quagga does',
      run: (values: AreaValues & { name: string }, context) => joinArea(values.name, values, context),
      undo: ({ name }: { name: string }, context) => leaveArea(name, context),
    },
    field('stub-router administrative', 'Make router a stub router', () => ({ stubRouter: true })),
    ...harmless(
      mode,
      'log-adjacency-changes, timers <throttle|lsa>, write-multiplier, ospf6 send-extra-data',
    ),
    ...harmless(mode, 'aggregation timer, graceful-restart'),
    ...lacking(mode, `summary-address, ${AREA} nssa range, redistribute <table|nhrp|vnc|openfabric>`),
  ];
}

interface KeyValues {
  readonly keyId: number;
  readonly type: AuthenticationType;
  readonly key: string;
}

export function interfaceCommands(): Command[] {
  const mode = INTERFACE;
  const field = interfaceFields(tables);
  return [
    ...sharedInterfaceCommands(OSPF6D, 'ipv6 ospf6'),
    {
      mode,
      usage: 'ipv6 ospf6 area ![<A.B.C.D|(0-4294967295)>$areaId]',
      help: 'Enable OSPFv3 on this interface',
      run: (values: AreaValues, context) => joinArea(context.subject, values, context),
      undo: (_, context) => leaveArea(context.subject, context),
    },
    field(
      'ipv6 ospf6 network ![<broadcast|point-to-point>$type]',
      'Network type',
      ({ type }: { type?: NetworkType }) => ({ network: type }),
    ),
    field(
      'ipv6 ospf6 instance-id ![(0-255)]',
      'Instance ID for this interface',
      ({ instanceId }: { instanceId?: number }) => ({ instanceId }),
    ),
    field(
      'ipv6 ospf6 authentication key-id ![(1-65535) hash-algo <md5|hmac-sha-256>$type key WORD]',
      'Sign packets with an authentication trailer',
      ({ keyId, type, key }: KeyValues) => ({ authentication: type, keys: [{ id: keyId, key }] }),
    ),
    ...lacking(mode, 'ipv6 ospf6 <bfd|ifmtu|advertise>, ipv6 ospf6 authentication keychain'),
  ];
}
