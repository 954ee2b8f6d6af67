import { HostError } from '../guest/errors.ts';
import type { DiskCalls } from '../guest/system.ts';
import type { Mailbox } from '../mailbox.ts';
import { bytesOf, integerIn, textOf } from './arguments.ts';

const MAX_FILE_BYTES = 2 ** 31 - 1;

function position(value: number): number {
  return integerIn('a place in a file', value, 0, MAX_FILE_BYTES);
}

export function diskCalls(mailbox: Mailbox): DiskCalls {
  const { scope, machine } = mailbox;
  const { disk } = machine;
  const file = (name: string): string => textOf("a file's name", name);
  // Code that was part way through when its node crashed must leave no trace.
  return {
    fileSize: (name) => disk.size(name),
    fileRead: (name, offset, length) => disk.read(name, position(offset), length && position(length)),
    fileList: () => disk.list(),
    fileWrite(name, data, offset) {
      if (scope.open) disk.write(file(name), bytesOf(data), offset && position(offset));
    },
    fileTruncate(name, length) {
      if (scope.open) disk.truncate(file(name), position(length));
    },
    fileRename(from, to) {
      if (scope.open && !disk.rename(from, file(to))) throw new HostError('no-file', `no file \`${from}\``);
    },
    fileRemove(name) {
      if (scope.open) disk.remove(name);
    },
    sync() {
      const handle = mailbox.open();
      if (scope.open) disk.sync(scope, () => mailbox.complete(handle));
      return handle;
    },
  };
}
