// QuickJS has no text codecs, and the library makes its own as it loads. So this file is loaded first, and
// imports nothing; `globals.ts` connects it to the outside.

export const codec = {} as { toBytes(text: string): Uint8Array; toText(bytes: Uint8Array): string };

class TextEncoder {
  encode(text = ''): Uint8Array {
    return codec.toBytes(text);
  }
}

class TextDecoder {
  decode(bytes: Uint8Array): string {
    return codec.toText(bytes);
  }
}

Object.assign(globalThis, { TextEncoder, TextDecoder });
