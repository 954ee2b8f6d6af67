// The LSAs of OSPFv2 (RFC 2328 §A.4.2 to §A.4.5, RFC 3101 appendix C). TOS metrics are skipped.
import { type Ipv4, type Ipv4Prefix, lengthOf, lengthOfMask, maskOf, prefixOf } from '../../address.ts';
import { allocate, read16, read32, write16, write32 } from '../../bytes.ts';
import {
  encodeWords,
  LS_INFINITY,
  LS_TYPE,
  type LsaBody,
  readAddresses,
  type RouterBody,
  type RouterLink,
} from '../lsa-body.ts';
import { LsaCodec, type LsaDraft, type LsaName } from '../lsa.ts';

const LINK_LENGTH = 12;
const TOS_LENGTH = 4;
const EXTERNAL_TYPE_2 = 0x80;

/** The network that an ID and a mask name. The ID may have host bits set (appendix E). */
export function prefixOfMask(id: Ipv4, mask: Ipv4): Ipv4Prefix {
  return prefixOf(id, lengthOfMask(mask));
}

function decodeRouter(bytes: Uint8Array): RouterBody | undefined {
  const links: RouterLink[] = [];
  let at = 4;
  for (let left = read16(bytes, 2); left > 0; left--) {
    if (at + LINK_LENGTH > bytes.length) return undefined;
    const metric = read16(bytes, at + 10);
    links.push({ type: bytes[at + 8], id: read32(bytes, at), data: read32(bytes, at + 4), metric });
    at += LINK_LENGTH + TOS_LENGTH * bytes[at + 9];
  }
  return { kind: 'router', flags: bytes[0], links };
}

function decodeBody({ type, id }: LsaName, bytes: Uint8Array): LsaBody | undefined {
  const prefix = prefixOfMask(id, read32(bytes, 0));
  const metric = read32(bytes, 4) & LS_INFINITY;
  switch (type) {
    case LS_TYPE.router:
      return bytes.length < 4 ? undefined : decodeRouter(bytes);
    case LS_TYPE.network:
      return bytes.length < 4 ? undefined : { kind: 'network', prefix, routers: readAddresses(bytes, 4) };
    case LS_TYPE.summary:
      return bytes.length < 8 ? undefined : { kind: 'summary', prefix, metric };
    case LS_TYPE.asbrSummary:
      return bytes.length < 8 ? undefined : { kind: 'asbr', asbr: id, metric };
    case LS_TYPE.external:
    case LS_TYPE.nssa: {
      if (bytes.length < 16) return undefined;
      const metricType = bytes[4] & EXTERNAL_TYPE_2 ? 2 : 1;
      return {
        kind: 'external',
        prefix,
        metricType,
        metric,
        forward: read32(bytes, 8),
        tag: read32(bytes, 12),
      };
    }
    default:
      return { kind: 'unknown' };
  }
}

function encodeRouter({ flags, links }: RouterBody): Uint8Array {
  const bytes = allocate(4 + LINK_LENGTH * links.length);
  bytes[0] = flags;
  write16(bytes, 2, links.length);
  links.forEach(({ id, data, type, metric }, index) => {
    const at = 4 + LINK_LENGTH * index;
    write32(bytes, at, id);
    write32(bytes, at + 4, data);
    bytes[at + 8] = type;
    write16(bytes, at + 10, metric);
  });
  return bytes;
}

function encodeBody({ body }: LsaDraft): Uint8Array {
  const mask = 'prefix' in body ? maskOf(lengthOf(body.prefix!)) : 0;
  switch (body.kind) {
    case 'router':
      return encodeRouter(body);
    case 'network':
      return encodeWords([mask, ...body.routers]);
    case 'summary':
    case 'asbr':
      return encodeWords([mask, body.metric]);
    case 'external': {
      const flag = body.metricType === 2 ? EXTERNAL_TYPE_2 << 24 : 0;
      return encodeWords([mask, flag | body.metric, body.forward as Ipv4, body.tag]);
    }
    default:
      throw new RangeError(`OSPFv2 has no ${body.kind} LSA`);
  }
}

export const LSAS_V2 = new LsaCodec({ typeMask: 0xff, decodeBody, encodeBody });
