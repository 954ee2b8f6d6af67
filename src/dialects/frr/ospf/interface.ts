// `ip ospf ...` under an interface. Quagga also takes these without the `ip`.
import { type Edit, setRow } from '../../../feature/config.ts';
import { LOOPBACK } from '../../../feature/tables/devices.ts';
import { Refused } from '../../../feature/utility.ts';
import { areaIdOf } from '../../../protocols/ospf/config/area-name.ts';
import {
  type OspfTables,
  type InterfaceRow,
  type NetworkType,
} from '../../../protocols/ospf/config/tables.ts';
import { SECOND } from '../../../sim/time.ts';
import { INTERFACE } from '../modes.ts';
import { type Command, type Context, fieldsOf, lacking } from '../part.ts';
import {
  areaIn,
  type AreaValues,
  authenticationIn,
  type Flavor,
  OSPFD,
  passwordOf,
  withKey,
} from './values.ts';

const TIMERS = [
  ['hello', 'hello-interval', 'Time between HELLO packets'],
  ['dead', 'dead-interval', 'Interval time after which a neighbor is declared down'],
  ['retransmit', 'retransmit-interval', 'Time between retransmitting lost link state advertisements'],
  ['transmitDelay', 'transmit-delay', 'Link state transmit delay'],
] as const;

export function setInterface(
  tables: OspfTables,
  name: string,
  fields: InterfaceRow,
  { origin }: Context,
): Edit[] {
  return [setRow(tables.interfaces, name, fields, origin)];
}

function joinArea(values: AreaValues, context: Context): Edit[] {
  const { config, subject } = context;
  const { tables } = OSPFD;
  if (config.rows(tables.networks).size > 0) throw new Refused('Please remove all network commands first.');
  const before = config.row(tables.interfaces, subject)?.area;
  if (before !== undefined && areaIdOf(before) !== values.areaId)
    throw new Refused('Must remove previous area config before changing ospf area ');
  return setInterface(tables, subject, { area: areaIn(values, context) }, context);
}

function networkType({ type }: { type?: NetworkType }, { subject }: Context): InterfaceRow {
  if (subject === LOOPBACK) throw new Refused("This is a loopback interface. Can't set network type.");
  return { network: type };
}

function changeKey({ id, key }: { id: number; key?: string }, context: Context): Edit[] {
  const { config, subject } = context;
  const { tables } = OSPFD;
  return setInterface(
    tables,
    subject,
    { keys: withKey(config.row(tables.interfaces, subject), id, key) },
    context,
  );
}

export function interfaceFields(tables: OspfTables): ReturnType<typeof fieldsOf<InterfaceRow>> {
  return fieldsOf(INTERFACE, tables.interfaces, (_, { subject }) => ({ key: subject, base: {} }));
}

export function sharedInterfaceCommands({ tables, ip }: Flavor, start: string): Command[] {
  const mode = INTERFACE;
  const field = interfaceFields(tables);
  return [
    field(`${start} cost ![(1-65535)$value]`, 'Interface cost', ({ value }: { value?: number }) => ({
      cost: value,
    })),
    field(`${start} priority ![(0-255)$value]`, 'Router priority', ({ value }: { value?: number }) => ({
      priority: value,
    })),
    ...TIMERS.map(([name, keyword, help]) =>
      field(`${start} ${keyword} ![(1-65535)$seconds]`, help, ({ seconds }: { seconds: number }) => ({
        [name]: seconds * SECOND,
      })),
    ),
    field(`${ip} ${tables.name} mtu-ignore`, 'Disable MTU mismatch detection on this interface', () => ({
      mtuIgnore: true,
    })),
    {
      mode,
      usage: `${ip} ${tables.name} passive`,
      help: 'Suppress routing updates on an interface',
      run: (_, context) => setInterface(tables, context.subject, { passive: true }, context),
      undo: (_, context) => setInterface(tables, context.subject, { passive: false }, context),
    },
  ];
}

export function interfaceCommands(): Command[] {
  const { tables } = OSPFD;
  const mode = INTERFACE;
  const field = interfaceFields(tables);
  return [
    {
      mode,
      usage: 'ip ospf area ![<A.B.C.D|(0-4294967295)>$areaId]',
      help: 'Enable OSPF on this interface',
      run: joinArea,
      undo: (_, context) => setInterface(tables, context.subject, { area: undefined }, context),
    },
    ...sharedInterfaceCommands(OSPFD, '[ip] ospf'),
    field(
      '[ip] ospf network ![<broadcast|point-to-multipoint|point-to-point>$type]',
      'Network type',
      networkType,
    ),
    field(
      'ip ospf authentication [<null|message-digest>]',
      'Enable authentication on this interface',
      (values) => ({
        authentication: authenticationIn(values),
      }),
    ),
    field(
      '[ip] ospf authentication-key ![AUTH_KEY$key]',
      'Authentication password (key)',
      ({ key }: { key?: string }) => ({
        password: passwordOf(key),
      }),
    ),
    {
      mode,
      usage: '[ip] ospf message-digest-key (1-255)$id ![md5 KEY$key]',
      help: 'Message digest authentication password (key)',
      run: changeKey,
      undo: ({ id }: { id: number }, context) => changeKey({ id }, context),
    },
    ...lacking(
      mode,
      'ip ospf <bfd|mpls|(1-65535)>, ip ospf dead-interval minimal, [ip] ospf network non-broadcast',
    ),
    // Settings for one of the interface's addresses.
    ...lacking(
      mode,
      'ip ospf <area|cost|priority|hello-interval|dead-interval|authentication-key> WORD A.B.C.D',
    ),
  ];
}
