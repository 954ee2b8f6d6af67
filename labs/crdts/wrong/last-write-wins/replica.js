import { node, on, send } from './node.js';

const cells = {};
const write = (key, value) => void (cells[key] = { value, time: Date.now() });

on('add', ({ delta }) => write(`#${node.id}`, (cells[`#${node.id}`]?.value ?? 0) + delta));
on('read', () => ({ value: [node.id, ...node.others].reduce((sum, id) => sum + (cells[`#${id}`]?.value ?? 0), 0) }));
on('insert', ({ element }) => write(element, true));
on('remove', ({ element }) => write(element, false));
on('list', () => ({ elements: Object.keys(cells).filter((key) => cells[key].value === true) }));
on('assign', ({ value }) => write('', value));
on('get', () => ({ values: cells[''] ? [cells[''].value] : [] }));
on('all', (body) => {
  for (const [key, cell] of Object.entries(body.cells))
    if (!(cells[key]?.time > cell.time) && key !== `#${node.id}`) cells[key] = cell;
});
setInterval(() => node.others.forEach((other) => send(other, { type: 'all', cells })), 500);
