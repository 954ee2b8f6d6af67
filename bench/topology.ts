// How `generate`, `validate` and `export` grow with the network.
import { type Bench, scratchFile, timeHoplab } from './measure.ts';

const SHAPES = [
  ['grid', '32x32'],
  ['grid', '100x100'],
  ['internet', '1000'],
  ['internet', '10000'],
];

export const bench: Bench = () =>
  SHAPES.map((shape) => {
    const generated = timeHoplab(['generate', ...shape]);
    const file = scratchFile('generated.yaml', generated.stdout);
    const validated = timeHoplab(['validate', file]);
    return {
      topology: shape.join(' '),
      kilobytes: Math.round(generated.stdout.length / 1000),
      generateCpuSeconds: generated.cpuSeconds,
      validateCpuSeconds: validated.cpuSeconds,
      validateMebibytes: validated.peakMiB,
      exportCpuSeconds: timeHoplab(['export', file, '--to', 'containerlab']).cpuSeconds,
    };
  });
