// For `why`: what the entries of a route map ask for, where none of them matches a path.
import type { LiveNode, World } from '../../../feature/world.ts';
import { checkAsPathList, checkCommunityList, checkPrefixList } from '../../../routing/policy/lists.ts';
import {
  citeVerdict,
  describeVerdict,
  entriesOf,
  readPolicy,
  type Verdict,
} from '../../../routing/policy/policy.ts';
import { isIpv4, type Prefix } from '../../../wire/address.ts';
import { formatAsPath } from '../../../wire/bgp/as-path.ts';
import type { Attributes } from '../../../wire/bgp/attributes.ts';
import { formatCommunity } from '../../../wire/bgp/community.ts';
import type { Refusal } from '../policy/refusal.ts';
import { BGP } from '../speaker.ts';
import { taggerOf } from './explain-path.ts';

const MOST_CLAUSES = 2;

interface Refused {
  /** The router that has the map. */
  readonly node: LiveNode;
  /** The last router to have accepted the path. */
  readonly holder: LiveNode;
  readonly prefix: Prefix;
  readonly attributes: Attributes;
}

function communitiesOf({ holder, prefix, attributes: { communities } }: Refused, world: World): string {
  if (communities.length === 0) return 'it carries no community';
  const held = holder.daemon(BGP)?.destination(prefix)?.best?.attributes.communities ?? [];
  const tagged = communities.slice(0, MOST_CLAUSES).map((community) => {
    const tagger = held.includes(community)
      ? taggerOf(community, holder, prefix, world)
      : `, which ${holder.name} sets`;
    return formatCommunity(community) + tagger;
  });
  return `it carries the community ${tagged.join(', and ')}`;
}

/** Completes a sentence about a refusal with the lists that the path did not pass. */
export function unmetConditions(refusal: Refusal, refused: Refused, world: World): string {
  if (refusal.refused !== 'rule' || refusal.verdict.kind !== 'route-map' || refusal.verdict.by !== 'no match')
    return '';
  const { node, prefix, attributes } = refused;
  const policy = readPolicy(node.config);
  const path = formatAsPath(attributes.asPath, attributes.confedPath);
  const clause = (subject: string, verdict: Verdict, fact = (): string => ''): string[] =>
    verdict.permitted
      ? []
      : [`; ${subject} fails ${describeVerdict(verdict)}${citeVerdict(verdict, node.config)}${fact()}`];
  const permitting = entriesOf(policy, 'route-map', refusal.verdict.name)?.filter(
    ({ action }) => action === 'permit',
  );
  const clauses = (permitting ?? []).flatMap(({ matchAsPath, matchCommunity, ...entry }) => {
    const list = isIpv4(prefix) ? entry.matchPrefixList : entry.matchIpv6PrefixList;
    return [
      list ? clause('the prefix', checkPrefixList(policy, list, prefix)) : [],
      matchAsPath
        ? clause(`its AS path (${path || 'empty'})`, checkAsPathList(policy, matchAsPath, path))
        : [],
      matchCommunity
        ? clause(
            'it',
            checkCommunityList(policy, matchCommunity.list, attributes.communities, matchCommunity.exact),
            () => `: ${communitiesOf(refused, world)}`,
          )
        : [],
    ].flat();
  });
  return clauses.slice(0, MOST_CLAUSES).join('');
}
