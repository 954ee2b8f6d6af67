import { DurableMap, type Host, type HttpRequest, serveHttp } from '../../../../host/index.ts';
import {
  answerWith,
  emptyAnswer,
  keyOf,
  MAX_VALUE_BYTES,
  PORT,
  router,
  valueOf,
  wholeNumberOf,
} from './protocol.ts';

interface DatastoreSettings {
  /** In milliseconds. */
  readonly putDelay: number;
  readonly getDelay: number;
}

/** A deleted key keeps its number, so that a late put cannot bring it back. */
type Entry = [sequence: number, value: string | null];

export interface KeyPage {
  readonly keys: string[];
  /** The `from` of the next page, if there is one. */
  readonly next?: number;
}

export interface DatastoreView {
  readonly keys: number;
  readonly entries: { key: string; value: string; sequence: number }[];
}

const NEVER_WRITTEN: Entry = [-1, null];
const PAGE = 2000;
const ENTRIES_SHOWN = 50;

/** One store of the cluster. It knows nothing of the others. */
export function datastore(host: Host, { putDelay, getDelay }: DatastoreSettings): object {
  const data = new DurableMap<Entry>(host, 'datastore');
  /** In the order of their first writes, so that pages of them hold still. */
  const names = Array.from(data, ([key]) => key);
  const lookUp = (key: string): string | null => data.get(key)?.[1] ?? null;
  let held = names.filter((key) => lookUp(key) !== null).length;

  function store(key: string, given: number | undefined, value: string | null): Promise<string> {
    const [sequence, old] = data.get(key) ?? NEVER_WRITTEN;
    if (given === undefined || given > sequence) {
      if (sequence < 0) names.push(key);
      held += Number(value !== null) - Number(old !== null);
      data.set(key, [given ?? Math.max(sequence, 0), value]);
    }
    // Also for a repeat: the first copy may not be safe yet.
    return data.sync().then(emptyAnswer);
  }

  function write(request: HttpRequest, value: string | null): Promise<string> {
    const key = keyOf(request);
    const given = wholeNumberOf(request, 'seq');
    return putDelay > 0
      ? host.sleep(putDelay).then(() => store(key, given, value))
      : store(key, given, value);
  }

  const routes = router({
    '/test': () => `${host.name} is up\n`,
    '/put': (request) => write(request, valueOf(request)),
    '/delete': (request) => write(request, null),
    '/get'(request) {
      const key = keyOf(request);
      return getDelay > 0
        ? host.sleep(getDelay).then(() => answerWith(lookUp(key)))
        : answerWith(lookUp(key));
    },
    '/keys'(request) {
      const from = wholeNumberOf(request, 'from') ?? 0;
      const keys = names.slice(from, from + PAGE).filter((key) => lookUp(key) !== null);
      return JSON.stringify({ keys, next: from + PAGE < names.length ? from + PAGE : undefined });
    },
    async '/flush'() {
      for (const key of names.splice(0)) data.delete(key);
      held = 0;
      await data.sync();
      return '';
    },
  });
  serveHttp(host, { port: PORT, maxBody: MAX_VALUE_BYTES }, routes);

  return {
    view(): DatastoreView {
      const entries: DatastoreView['entries'] = [];
      for (const [key, [sequence, value]] of data) {
        if (value !== null && entries.push({ key, value, sequence }) === ENTRIES_SHOWN) break;
      }
      return { keys: held, entries };
    },
  };
}
