import { describe, expect, it } from 'vitest';
import { MILLISECOND, MINUTE, SECOND } from '../../src/sim/time.ts';
import { B, pair } from './tcp-pair.ts';
import { established, scripted, watch } from './tcp-peer.ts';

describe('opening (RFC 9293 §3.5)', () => {
  it('shakes hands, offering its MSS and a window scale (figure 6)', async () => {
    const { connect, send, heard } = await scripted();
    const { connection, told } = await connect();
    expect([connection.state, heard[0].mss, heard[0].windowScale]).toEqual(['SYN-SENT', 1460, 7]);
    expect(await send('S. 0 1')).toEqual(['. 1 1']);
    expect([connection.state, told]).toEqual(['ESTABLISHED', ['open']]);
  });

  it('accepts only after the third segment, and scales only if asked (RFC 7323 §2.2)', async () => {
    const { a, send, heard } = await scripted();
    const accepted: string[] = [];
    a.tcp.listen(a.scope, { port: 5000, accept: ({ state }) => accepted.push(state) });
    expect(await send('S 0 0')).toEqual(['S. 0 1']);
    expect(await send('S 0 0')).toEqual(['S. 0 1']);
    expect(await send('. 1 7')).toEqual(['R 7 0']);
    expect([heard[0].windowScale, accepted]).toEqual([undefined, []]);
    await send('. 1 1');
    expect(accepted).toEqual(['ESTABLISHED']);
  });

  it('opens simultaneously (figure 7)', async () => {
    const { connect, send } = await scripted();
    const { connection } = await connect();
    expect([await send('S 0 0'), connection.state]).toEqual([['S. 0 1'], 'SYN-RECEIVED']);
    await send('S. 0 1');
    expect(connection.state).toBe('ESTABLISHED');
  });

  it('resets an answer to an old SYN, and goes on waiting (figure 8)', async () => {
    const { connect, send } = await scripted();
    const { connection, told } = await connect();
    expect([await send('S. 0 -9'), await send('R 0 0'), connection.state]).toEqual([
      ['R -9 0'],
      [],
      'SYN-SENT',
    ]);
    await send('R. 0 1');
    expect(told).toEqual(['closed connection refused']);
  });

  it('resets what comes to a closed port, but for a reset (§3.10.7.1)', async () => {
    const { send } = await scripted();
    expect([await send('S 0 0'), await send('. 1 77 10'), await send('R 1 0')]).toEqual([
      ['R. 0 1'],
      ['R 77 0'],
      [],
    ]);
  });

  it('doubles the wait for each SYN from one second, and gives up (RFC 6298 §2.1, §5.5)', async () => {
    const { connect, listen, heard } = await scripted();
    const { told } = await connect();
    await listen(128 * SECOND);
    expect(heard.map(({ time }) => Math.round(time / SECOND))).toEqual([0, 1, 3, 7, 15, 31, 63]);
    expect(told).toEqual(['closed connection timed out']);
  });

  it.each([
    [0x08080808, 'network unreachable'],
    [B + 1, 'host unreachable'],
  ])('says later, never at once, why %i cannot be reached', async (address, error) => {
    const { a, wait } = pair();
    const told = watch(a.tcp.connect(a.scope, { address, port: 80 }));
    expect(told).toEqual([]);
    await wait(5 * SECOND);
    expect(told).toEqual([`closed ${error}`]);
  });
});

describe('closing (RFC 9293 §3.6)', () => {
  it('closes first, still receives, and waits 2 MSL from the last FIN (figure 12)', async () => {
    const { connection, told, send, listen } = await established();
    connection.end();
    expect([await listen(), connection.state]).toEqual([['F. 1 1'], 'FIN-WAIT-1']);
    await send('. 1 2 10');
    expect(connection.state).toBe('FIN-WAIT-2');
    expect([await send('F. 11 2'), told]).toEqual([['. 2 12'], ['data 10', 'end', 'closed well']]);
    await listen(50 * SECOND);
    expect(await send('F. 11 2')).toEqual(['. 2 12']);
    await send('R 12 0');
    await listen(59 * SECOND);
    expect(connection.state).toBe('TIME-WAIT');
    await listen(SECOND);
    expect(connection.state).toBe('CLOSED');
  });

  it('closes second, and still sends (figure 12)', async () => {
    const { connection, told, send, listen, write } = await established();
    expect([await send('F. 1 1'), connection.state]).toEqual([['. 1 2'], 'CLOSE-WAIT']);
    expect(await write(5)).toEqual(['. 1 2 5']);
    connection.end();
    expect([await listen(), connection.state]).toEqual([['F. 6 2'], 'LAST-ACK']);
    await send('. 2 7');
    expect([connection.state, told]).toEqual(['CLOSED', ['end', 'closed well']]);
  });

  it('closes simultaneously (figure 13)', async () => {
    const { connection, send, listen } = await established();
    connection.end();
    await listen();
    expect([await send('F. 1 1'), connection.state]).toEqual([['. 2 2'], 'CLOSING']);
    await send('. 2 2');
    expect(connection.state).toBe('TIME-WAIT');
  });

  it('believes only an exact reset, and challenges a near one or a SYN (RFC 5961 §3.2, §4.2)', async () => {
    const { told, send } = await established();
    expect([await send('R 900000 0'), await send('R 2 0'), await send('S 5 0'), told]).toEqual([
      [],
      ['. 1 1'],
      ['. 1 1'],
      [],
    ]);
    await send('R 1 0');
    expect(told).toEqual(['closed connection reset']);
  });

  it('sends its last words and a reset when its scope closes, and tells no one', async () => {
    const { connection, scope, told, listen } = await established();
    connection.write(new Uint8Array(3));
    scope.close();
    expect([await listen(), told]).toEqual([['. 1 1 3', 'R. 4 1'], []]);
  });

  it('keeps the end for a paused reader', async () => {
    const { connection, told, send, listen } = await established();
    connection.pause();
    connection.end();
    await listen();
    await send('F. 1 2 10');
    connection.resume();
    expect(told).toEqual([]);
    await listen();
    expect(told).toEqual(['data 10', 'end', 'closed well']);
  });

  it('gives up on a silent peer after its keepalives (§3.8.4)', async () => {
    const { told, listen } = await established({ keepalive: { idle: MINUTE, interval: SECOND, probes: 2 } });
    expect([await listen(2 * MINUTE), told]).toEqual([['. 0 1', '. 0 1'], ['closed connection timed out']]);
  });

  it.each(['client', 'server'])('uses one port again and again when the %s closes first', async (first) => {
    const { a, b, wait } = pair();
    const closeOn = (side: string, connection) =>
      side === first ? connection.end() : (connection.handlers.end = () => connection.end());
    b.tcp.listen(b.scope, { port: 80, accept: (connection) => closeOn('server', connection) });
    for (let round = 0; round < 3; round++) {
      const connection = a.tcp.connect(a.scope, { address: B, port: 80, localPort: 5000 });
      const told = watch(connection);
      closeOn('client', connection);
      await wait(20 * MILLISECOND);
      expect(told.at(-1)).toBe('closed well');
    }
  });
});
