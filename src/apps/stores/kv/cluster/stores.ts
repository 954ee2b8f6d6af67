// The coordinator's side of talking to datastores.
import {
  formatQuery,
  type Host,
  HostError,
  HttpClient,
  type HttpResponse,
  ignoreHostError,
} from '../../../../host/index.ts';
import { power } from '../../../../sim/math.ts';
import type { KeyPage } from './datastore.ts';
import { PORT, valueIn } from './protocol.ts';

const FIRST_PAUSE = 50;
const LONGEST_PAUSE = 1000;
/**
 * Each attempt is given twice as long as the last, in case the path is just slow. Past this many times the first,
 * only if the store answers a test: a long wait for one that is down would outlast its return.
 */
const BLIND_PATIENCE = 4;

const always = (): boolean => true;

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

  /** Gives the store's own name, if it tells that. */
  async test(store: string, patience?: number): Promise<string> {
    const { body } = await this.ask(store, '/test', patience);
    return /^(\S+) is up$/m.exec(body)?.[1] ?? store;
  }

  /** From any of the stores. They take turns, and those that have been silent come last. */
  async get(stores: readonly string[], key: string): Promise<string | null> {
    const first = this.turn++;
    const order = stores.map((_, index) => stores[(first + index) % stores.length]);
    if (this.silent.size > 0) order.sort((a, b) => Number(this.silent.has(a)) - Number(this.silent.has(b)));
    const target = `/get?${formatQuery({ key })}`;
    for (let index = 0; index < order.length; index++) {
      try {
        return valueIn(this.accept(order[index], await this.send(order[index], target)));
      } catch (error) {
        this.noteSilence(order[index]);
        ignoreHostError(error);
      }
    }
    // Once more, since a kept connection may have died with an earlier life of its store.
    return valueIn(await this.ask(order[0], target));
  }

  /** Tries until each store has it, or it is no longer `wanted` there. A null value deletes. */
  write(
    stores: readonly string[],
    key: string,
    value: string | null,
    seq: number,
    wanted: (store: string) => boolean = always,
  ): Promise<unknown> {
    const target = `${value === null ? '/delete' : '/put'}?${formatQuery({ key, seq })}`;
    const writeTo = (store: string): Promise<unknown> => this.insist(store, target, value ?? '', wanted);
    return stores.length === 1 ? writeTo(stores[0]) : Promise.all(stores.map(writeTo));
  }

  /** Tries until the store answers. */
  async getInTheEnd(store: string, key: string): Promise<string | null> {
    return valueIn(await this.askInTheEnd(store, `/get?${formatQuery({ key })}`));
  }

  async keyPage(store: string, from: number): Promise<KeyPage> {
    return JSON.parse((await this.askInTheEnd(store, `/keys?from=${from}`)).body) as KeyPage;
  }

  private async askInTheEnd(store: string, target: string): Promise<HttpResponse> {
    return (await this.insist(store, target))!;
  }

  private async insist(
    store: string,
    target: string,
    body?: string,
    wanted: (store: string) => boolean = always,
  ): Promise<HttpResponse | undefined> {
    let patience = 1;
    for (let failures = 0; wanted(store); failures++) {
      try {
        return this.accept(store, await this.send(store, target, body, patience));
      } catch (error) {
        this.noteSilence(store);
        ignoreHostError(error);
      }
      await this.host.sleep(Math.min(FIRST_PAUSE * power(2, failures), LONGEST_PAUSE));
      if (patience < BLIND_PATIENCE || (await this.test(store, patience).catch(ignoreHostError)))
        patience *= 2;
    }
    return undefined;
  }

  private async ask(store: string, target: string, patience?: number): Promise<HttpResponse> {
    try {
      return this.accept(store, await this.send(store, target, undefined, patience));
    } catch (error) {
      this.noteSilence(store);
      throw error;
    }
  }

  private send(store: string, target: string, body?: string, patience = 1): Promise<HttpResponse> {
    return this.http.to(store, PORT).request(target, { body, timeout: patience * this.timeout });
  }

  private accept(store: string, response: HttpResponse): HttpResponse {
    if (response.status !== 200) throw new HostError('http', `${store} answered ${response.status}`);
    if (this.silent.size > 0 && this.silent.delete(store)) this.host.log(`${store} answers again`);
    return response;
  }

  private noteSilence(store: string): void {
    if (!this.silent.has(store)) this.host.log(`${store} does not answer`);
    this.silent.add(store);
  }
}
