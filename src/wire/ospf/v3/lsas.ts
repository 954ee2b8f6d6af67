// The LSAs of OSPFv3 (RFC 5340 §A.4). Their options are in their bodies, where there are any.
import { lengthOf, networkOf, type Prefix, UNSPECIFIED } from '../../address.ts';
import { allocate, concatenate, read16, read32 } from '../../bytes.ts';
import { IPV6_ANY, type Ipv6, ipv6PrefixOf } from '../../ipv6-address.ts';
import { IPV6_ADDRESS_LENGTH, ipv6Bytes, readIpv6 } from '../../ipv6-bytes.ts';
import {
  encodeWords,
  type ExternalBody,
  type ListedPrefix,
  LS_INFINITY,
  LS_TYPE_V3,
  type LsaBody,
  readAddresses,
  type RouterBody,
  type RouterLink,
} from '../lsa-body.ts';
import { LsaCodec, type LsaDraft, type LsaName } from '../lsa.ts';

const LINK_LENGTH = 16;
const LOW_24 = 0xffffff;
/** The T, F and E bits of an AS-external-LSA. */
const EXTERNAL_FLAG = { tag: 0x01, forward: 0x02, type2: 0x04 } as const;

/** §A.4.1: a prefix has only as many words as its length needs. */
function addressBytes(length: number): number {
  return 4 * Math.ceil(length / 32);
}

/** Undefined if they do not all fit. */
function readPrefixes(bytes: Uint8Array, start: number, count: number): ListedPrefix[] | undefined {
  const prefixes: ListedPrefix[] = [];
  for (let at = start; prefixes.length < count;) {
    const length = bytes[at];
    const end = at + 4 + addressBytes(length);
    if (at >= bytes.length || length > 128 || end > bytes.length) return undefined;
    const address = allocate(IPV6_ADDRESS_LENGTH);
    address.set(bytes.subarray(at + 4, end));
    const prefix = ipv6PrefixOf(readIpv6(address, 0), length);
    prefixes.push({ prefix, options: bytes[at + 1], metric: read16(bytes, at + 2) });
    at = end;
  }
  return start > bytes.length ? undefined : prefixes;
}

function encodePrefix(prefix: Prefix, options: number, metric = 0): Uint8Array {
  const length = lengthOf(prefix);
  const address = ipv6Bytes(networkOf(prefix) as Ipv6).subarray(0, addressBytes(length));
  return concatenate([encodeWords([(length << 24) | (options << 16) | metric]), address]);
}

function encodePrefixes(prefixes: readonly ListedPrefix[]): Uint8Array[] {
  return prefixes.map(({ prefix, options, metric }) => encodePrefix(prefix, options, metric));
}

function decodeRouter(bytes: Uint8Array): RouterBody | undefined {
  if (bytes.length % LINK_LENGTH !== 4) return undefined;
  const links: RouterLink[] = [];
  for (let at = 4; at < bytes.length; at += LINK_LENGTH) {
    const [data, farInterface, id] = readAddresses(bytes.subarray(at, at + LINK_LENGTH), 4);
    links.push({ type: bytes[at], id, data, metric: read16(bytes, at + 2), farInterface });
  }
  return { kind: 'router', flags: bytes[0], links };
}

function decodeExternal(bytes: Uint8Array): ExternalBody | undefined {
  const prefix = readPrefixes(bytes, 4, 1)?.[0].prefix;
  if (prefix === undefined) return undefined;
  const [flags] = bytes;
  const forwardAt = 8 + addressBytes(lengthOf(prefix));
  const tagAt = forwardAt + (flags & EXTERNAL_FLAG.forward ? IPV6_ADDRESS_LENGTH : 0);
  if (tagAt + (flags & EXTERNAL_FLAG.tag ? 4 : 0) > bytes.length) return undefined;
  const forward = flags & EXTERNAL_FLAG.forward ? readIpv6(bytes, forwardAt) : IPV6_ANY;
  return {
    kind: 'external',
    prefix,
    metricType: flags & EXTERNAL_FLAG.type2 ? 2 : 1,
    metric: read32(bytes, 0) & LS_INFINITY,
    forward: forward === IPV6_ANY ? UNSPECIFIED : forward,
    tag: flags & EXTERNAL_FLAG.tag ? read32(bytes, tagAt) : 0,
  };
}

function encodeExternal(
  { prefix, metricType, metric, forward, tag }: ExternalBody,
  options: number,
): Uint8Array {
  const hasForward = forward !== UNSPECIFIED;
  const flags =
    (metricType === 2 ? EXTERNAL_FLAG.type2 : 0) |
    (hasForward ? EXTERNAL_FLAG.forward : 0) |
    (tag ? EXTERNAL_FLAG.tag : 0);
  return concatenate([
    encodeWords([(flags << 24) | metric]),
    encodePrefix(prefix, options),
    ...(hasForward ? [ipv6Bytes(forward as Ipv6)] : []),
    encodeWords(tag ? [tag] : []),
  ]);
}

function decodeBody({ type }: LsaName, bytes: Uint8Array): LsaBody | undefined {
  switch (type) {
    case LS_TYPE_V3.router:
      return decodeRouter(bytes);
    case LS_TYPE_V3.network:
      return bytes.length < 4 ? undefined : { kind: 'network', routers: readAddresses(bytes, 4) };
    case LS_TYPE_V3.summary: {
      const prefix = readPrefixes(bytes, 4, 1)?.[0].prefix;
      return prefix && { kind: 'summary', prefix, metric: read32(bytes, 0) & LS_INFINITY };
    }
    case LS_TYPE_V3.asbrSummary:
      return bytes.length < 12
        ? undefined
        : { kind: 'asbr', asbr: read32(bytes, 8), metric: read32(bytes, 4) & LS_INFINITY };
    case LS_TYPE_V3.external:
    case LS_TYPE_V3.nssa:
      return decodeExternal(bytes);
    case LS_TYPE_V3.link: {
      const prefixes = readPrefixes(bytes, 24, read32(bytes, 20));
      return prefixes && { kind: 'link', priority: bytes[0], address: readIpv6(bytes, 4), prefixes };
    }
    case LS_TYPE_V3.prefixes: {
      const prefixes = readPrefixes(bytes, 12, read16(bytes, 0));
      const referenced = { type: read16(bytes, 2), id: read32(bytes, 4), router: read32(bytes, 8) };
      return prefixes && { kind: 'prefixes', referenced, prefixes };
    }
    default:
      return { kind: 'unknown' };
  }
}

function optionsIn({ kind }: LsaBody, bytes: Uint8Array): number {
  if (kind === 'summary' || kind === 'external') return bytes[5];
  return kind === 'prefixes' || kind === 'unknown' ? 0 : read32(bytes, 0) & LOW_24;
}

function linkWords({ type, metric, data, farInterface = 0, id }: RouterLink): number[] {
  return [(type << 24) | metric, data, farInterface, id];
}

function encodeBody({ options, body }: LsaDraft): Uint8Array {
  switch (body.kind) {
    case 'router':
      return encodeWords([(body.flags << 24) | options, ...body.links.flatMap(linkWords)]);
    case 'network':
      return encodeWords([options, ...body.routers]);
    case 'summary':
      return concatenate([encodeWords([body.metric]), encodePrefix(body.prefix, options)]);
    case 'asbr':
      return encodeWords([options, body.metric, body.asbr]);
    case 'external':
      return encodeExternal(body, options);
    case 'link':
      return concatenate([
        encodeWords([(body.priority << 24) | options]),
        ipv6Bytes(body.address),
        encodeWords([body.prefixes.length]),
        ...encodePrefixes(body.prefixes),
      ]);
    case 'prefixes': {
      const { type, id, router } = body.referenced;
      return concatenate([
        encodeWords([(body.prefixes.length << 16) | type, id, router]),
        ...encodePrefixes(body.prefixes),
      ]);
    }
  }
}

export const LSAS_V3 = new LsaCodec({ typeMask: 0xffff, decodeBody, encodeBody, optionsIn });
