// The files under /proc, /sys and /dev.
import { NotEmulated, Refused } from '../../feature/utility.ts';
import { DEVICES } from '../../feature/tables/devices.ts';
import { formatMac } from '../../wire/ethernet.ts';
import { type Context, discard, Pipe } from './context.ts';
import { callOf, utilitiesOf } from './programs/call.ts';

const PROC_SYS = '/proc/sys/';
const CLASS_NET = '/sys/class/net/';
const DEVICE_FILES = ['address', 'mtu', 'operstate'];

/** A dot in a path is a slash in a key, and the other way round. */
function swapSeparators(text: string): string {
  return text.replace(/[./]/g, (separator) => (separator === '.' ? '/' : '.'));
}

/** Gives its output. The utility must answer `-N -a`, `-N KEY`, `-n KEY` and `-w KEY=VALUE` at once, with no promise. */
function sysctl(args: readonly string[], context: Context): string {
  const utility = utilitiesOf(context.run.world.features).get('sysctl');
  if (!utility) throw new NotEmulated('/proc/sys');
  const [output, errors] = [new Pipe(), new Pipe()];
  context.run.budget.spend(1000);
  const own = { ...context, outputs: { 1: output.write, 2: errors.write } };
  const status = utility.run(callOf(['sysctl', ...args], own, { read: () => undefined, write: discard }));
  if (typeof status === 'number' && status !== 0) throw new Refused(errors.text.trimEnd(), status);
  return output.text;
}

/** What `sysctl` prints of the key or keys at a path under /proc/sys. A path that reads as an order is none. */
function lookUp(option: '-n' | '-N', path: string, context: Context): string | undefined {
  const key = swapSeparators(path.slice(PROC_SYS.length));
  if (/^-|=/.test(key)) return undefined;
  try {
    return sysctl([option, key || '-a'], context);
  } catch (error) {
    const isListing = option === '-N';
    if (error instanceof Refused || (isListing && error instanceof NotEmulated)) return undefined;
    throw error;
  }
}

function deviceFile(path: string, { run }: Context): string | undefined {
  const [name, file] = path.split('/');
  const device = run.node.config.row(DEVICES, name);
  if (!device) return undefined;
  const values = [formatMac(device.mac), device.mtu, run.kernel.interface(name)?.up ? 'up' : 'down'];
  return DEVICE_FILES.includes(file) ? `${values[DEVICE_FILES.indexOf(file)]}\n` : undefined;
}

export function readKernelFile(path: string, context: Context): string | undefined {
  if (path === '/dev/null') return '';
  if (path === '/etc/hostname') return `${context.run.node.name}\n`;
  if (path.startsWith(CLASS_NET)) return deviceFile(path.slice(CLASS_NET.length), context);
  if (!path.startsWith(PROC_SYS) || kernelPaths(path, context).some((each) => each.startsWith(`${path}/`)))
    return undefined;
  return lookUp('-n', path, context);
}

/** Gives whether the path is the kernel's. */
export function writeKernelFile(path: string, text: string, context: Context): boolean {
  if (path === '/dev/null') return true;
  if (!/^\/(proc|sys|dev\/(tcp|udp))\//.test(path)) return false;
  if (!path.startsWith(PROC_SYS)) throw new NotEmulated(`writing to ${path}`);
  if (text.trim() !== '')
    sysctl(['-w', `${swapSeparators(path.slice(PROC_SYS.length))}=${text.trim()}`], context);
  return true;
}

/** At least those of the kernel's files that are below the folder. */
export function kernelPaths(folder: string, context: Context): string[] {
  if (`${folder}/`.startsWith(CLASS_NET)) {
    const names = [...context.run.node.config.rows(DEVICES).keys()];
    return names.flatMap((name) => DEVICE_FILES.map((file) => `${CLASS_NET}${name}/${file}`));
  }
  if (!`${folder}/`.startsWith(PROC_SYS)) return [];
  const keys = lookUp('-N', folder, context)?.match(/^\S+/gm) ?? [];
  return keys.map((key) => PROC_SYS + swapSeparators(key));
}
