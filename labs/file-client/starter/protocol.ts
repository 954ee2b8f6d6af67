/** `GROUP:INODE:GENERATION`. */
export type Ufid = string;
export type Mode = 'r' | 'r+' | 'w' | 'a';
export interface Entry { file: Ufid; type: 'file' | 'directory' }
export interface Attributes { size: number; version: number }

/** The most bytes in one `read` or `write`. */
export const TRANSFER = 8192;

export const groupOf = (file: Ufid): string => file.split(':')[0];
export const rootOf = (group: string): Ufid => `${group}:2:0`;

/** On each file server, at `port`. */
export interface FlatFileService {
  create(group: string): Ufid;
  read(file: Ufid, position: number, length: number): Uint8Array;
  write(file: Ufid, position: number, data: Uint8Array): Attributes;
  truncate(file: Ufid, length: number): Attributes;
  getAttributes(file: Ufid): Attributes;
}

/** On the directory server, at `port + 1`. An empty flat file is an empty directory. */
export interface DirectoryService {
  locate(group: string): string;
  lookup(directory: Ufid, name: string): Entry | undefined;
  addName(directory: Ufid, name: string, entry: Entry): void;
  unName(directory: Ufid, name: string, file: Ufid): void;
  getNames(directory: Ufid): { name: string; type: Entry['type'] }[];
}

export interface Settings {
  directoryServer: string;
  port: number;
  /** In this lab each mounts a group's root. */
  mounts: { path: string; group: string }[];
  /** Both in milliseconds. */
  timeout: number;
  freshness: number;
}
