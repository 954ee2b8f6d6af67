import { app, members, programFile, type OrOwn } from '../../../feature/app.ts';
import { type Command, nodeCommand, type NodeContext } from '../../../feature/command.ts';
import type { Feature } from '../../../feature/feature.ts';
import { listOf, mapOf, milliseconds, nodeName, oneOf, section, text } from '../../../feature/fields.ts';
import { setting } from '../../../feature/setting.ts';
import { home } from './home.ts';
import { type Moved, SharedMemory, type MemberStatus } from './member.ts';
import { MODELS, type SharedSettings } from './protocol.ts';

const SHARED = setting('system', 'shared', 'shared variables with weak, release or entry consistency', () =>
  section({
    members: members(),
    home: nodeName().optional(),
    model: oneOf(MODELS).default('release'),
    locks: mapOf(text(), listOf(text())).prefault({} as never),
    timeout: milliseconds(1).default(60_000),
    program: programFile(),
  }),
);

const memberApp = app<SharedSettings>({
  name: 'shared',
  program: (host, settings) => new SharedMemory(host, settings),
  deploy(node, plan) {
    const written = SHARED.of(plan);
    if (!written?.members.includes(node.name)) return undefined;
    return { settings: { ...written, home: written.home ?? written.members[0] }, file: written.program };
  },
});

const homeApp = app({
  name: 'shared-home',
  program: home,
  deploy(node, plan) {
    const written = SHARED.of(plan);
    return written && node.name === (written.home ?? written.members[0]) ? { settings: written } : undefined;
  },
});

/** `shared METHOD WORD...` calls the member's method of that name. */
function callMember<Answer>({ node, args }: NodeContext, grammar: string): Promise<Answer> {
  const [name, ...words] = grammar.split(' ');
  return memberApp.call<Answer>(node, name, ...words.map((word) => args.text(word)));
}

function synchronization(grammar: string, summary: string): Command {
  return nodeCommand({
    usage: `shared ${grammar}`,
    summary,
    example: `n1: shared ${grammar.replace('LOCK', 'door')}`,
    unavailable: memberApp.missingOn,
    run: (context) => callMember<OrOwn<Moved>>(context, grammar),
    format(result) {
      const { sent, received } = result as Moved;
      return `variables sent: ${sent}, received: ${received}`;
    },
  });
}

export const sharedVariables: Feature = {
  name: 'shared',
  settings: [SHARED],
  protocols: [homeApp, memberApp],
  check(plan, report) {
    const { model = 'weak', locks = new Map() } = SHARED.of(plan) ?? {};
    if (model !== 'weak' && locks.size === 0)
      report.error(
        SHARED.pathIn(plan),
        `${model} consistency needs \`locks\`, such as \`locks: { L: [x, y] }\``,
      );
  },
  commands: [
    nodeCommand({
      usage: 'shared read NAME',
      summary: "this node's copy of a shared variable",
      example: 'n1: shared read x',
      unavailable: memberApp.missingOn,
      run: async (context) => ({ value: await callMember<string | null>(context, 'read NAME') }),
      format: ({ value }) => value ?? '(nothing)',
    }),
    nodeCommand({
      usage: 'shared write NAME VALUE',
      summary: "change this node's copy of a shared variable",
      example: 'n1: shared write x 1',
      unavailable: memberApp.missingOn,
      run: (context) => callMember(context, 'write NAME VALUE').then(() => ({})),
      format: () => 'ok',
    }),
    synchronization('sync', "send this node's writes, and fetch the others'"),
    synchronization('acquire LOCK', 'wait for a lock, and bring the copies up to date'),
    synchronization('release LOCK', "send this node's writes, and give the lock up"),
    nodeCommand({
      usage: 'show shared',
      summary: "this node's copies of the shared variables, and the locks that it holds",
      unavailable: memberApp.missingOn,
      run: ({ node }): OrOwn<MemberStatus> => memberApp.on(node)!.inspect<object>('status') ?? {},
    }),
    nodeCommand({
      usage: 'show shared locks',
      summary: 'on the home node: who holds each lock, and who waits',
      unavailable: homeApp.missingOn,
      run: ({ node }) => homeApp.on(node)!.inspect<object[]>('locks') ?? [],
    }),
  ],
};
