// The coordinator's side of talking to datastores.
import {
  formatQuery,
  type Host,
  HostError,
  HttpClient,
  type HttpResponse,
  ignoreHostError,
} from '../../../host/index.ts';
import type { KeyPage } from './datastore.ts';
import { PORT, valueIn } from './protocol.ts';

const FIRST_PAUSE = 50;
const LONGEST_PAUSE = 1000;
/** Each attempt is given longer than the last, up to this many times the first, in case the path is just slow. */
const MOST_PATIENCE = 4;

export class Stores {
  /** Those whose latest request went unanswered. */
  readonly silent = new Set<string>();
  private readonly http: HttpClient;
  private turn = 0;

  constructor(
    private readonly host: Host,
    private readonly timeout: number,
  ) {
    this.http = new HttpClient(host);
  }

  async test(store: string): Promise<void> {
    await this.ask(store, '/test');
  }

  /** From any of the stores. They take turns, and those that have been silent come last. */
  async get(stores: readonly string[], key: string): Promise<string | null> {
    const first = this.turn++;
    const order = stores.map((_, index) => stores[(first + index) % stores.length]);
    if (this.silent.size > 0) order.sort((a, b) => Number(this.silent.has(a)) - Number(this.silent.has(b)));
    const target = `/get?${formatQuery({ key })}`;
    for (const store of order) {
      const response = await this.ask(store, target).catch(ignoreHostError);
      if (response) return valueIn(response);
    }
    // Once more, since a kept connection may have died with an earlier life of its store.
    return valueIn(await this.ask(order[0], target));
  }

  /** Tries until the store has it, or it is no longer `wanted`. A null value deletes. */
  async write(
    store: string,
    key: string,
    value: string | null,
    seq: number,
    wanted = () => true,
  ): Promise<void> {
    const target = `${value === null ? '/delete' : '/put'}?${formatQuery({ key, seq })}`;
    await this.insist((patience) => this.ask(store, target, value ?? '', patience), wanted);
  }

  /** Tries until the store answers. */
  async getInTheEnd(store: string, key: string): Promise<string | null> {
    return valueIn(await this.askInTheEnd(store, `/get?${formatQuery({ key })}`));
  }

  async keyPage(store: string, from: number): Promise<KeyPage> {
    return JSON.parse((await this.askInTheEnd(store, `/keys?from=${from}`)).body) as KeyPage;
  }

  private async askInTheEnd(store: string, target: string): Promise<HttpResponse> {
    return (await this.insist((patience) => this.ask(store, target, undefined, patience)))!;
  }

  private async insist(
    attempt: (patience: number) => Promise<HttpResponse>,
    wanted = () => true,
  ): Promise<HttpResponse | undefined> {
    for (let failures = 0; wanted(); failures++) {
      const response = await attempt(Math.min(failures + 1, MOST_PATIENCE)).catch(ignoreHostError);
      if (response) return response;
      await this.host.sleep(Math.min(FIRST_PAUSE * 2 ** failures, LONGEST_PAUSE));
    }
    return undefined;
  }

  private async ask(store: string, target: string, body?: string, patience = 1): Promise<HttpResponse> {
    try {
      const timeout = patience * this.timeout;
      const response = await this.http.request(`http://${store}:${PORT}${target}`, { body, timeout });
      if (response.status !== 200) throw new HostError('http', `${store} answered ${response.status}`);
      if (this.silent.delete(store)) this.host.log(`${store} answers again`);
      return response;
    } catch (error) {
      if (!this.silent.has(store)) this.host.log(`${store} does not answer`);
      this.silent.add(store);
      throw error;
    }
  }
}
