import { lstatSync, mkdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf, failure, isWriteRefused } from '../base/errors.ts';
import { listFolder, readOwn, readState, realPath, remove, stat, writeAtomic, writeState } from '../base/files.ts';
import { configHome } from '../base/homes.ts';
import { flatten } from '../base/json.ts';
import { readJsonFile } from '../base/json-file.ts';
import { fingerprint } from '../base/text.ts';
import type { Project } from './project.ts';
import type { StoreName } from './state.ts';

// Outside git the store lies in the project, and can arrive with it. So the user's own settings folder has a record of each
// store that is theirs, under a random name that the store holds too. The name moves with the folder, and cannot be guessed.

export interface Claim {
  /** The personal settings that the user has chosen there. Any other value in the store's file is somebody else's. */
  settings: Record<string, unknown>;
}

/** What is safe from anybody: it only keeps things out of the memory, or is trusted no further than the rest of `.clawlike/`. */
const HARMLESS: StoreName[] = ['owner', 'arrived', 'config.json', 'lessons', 'sessions', 'off', 'unheard', 'purged', 'cleaned'];

const claimPath = (name: string): string => join(configHome(), 'folders', name);

/** 0.1 went by the folder's path alone. */
const formerClaim = ({ root }: Project): string => claimPath(fingerprint(root));

export function claimFile({ store }: Project): string | undefined {
  const path = join(store, 'owner');
  const stats = stat(path);
  const name = stats?.isFile() && stats.size === 32 && realPath(path) === path ? readOwn(path) : undefined;
  return name && /^[\da-f]+$/.test(name) ? claimPath(`${name}.json`) : undefined;
}

function readClaim(project: Project): Claim | undefined {
  const claim = readState<Partial<Claim>>(claimFile(project) ?? '');
  return claim && { settings: claim.settings ?? {} };
}

/** Whether this value in the clone's settings is the user's own choice. */
export function isChosenHere(project: Project, key: string, value: unknown): boolean {
  if (project.repository) return true;
  const claim = readClaim(project);
  return claim ? JSON.stringify(claim.settings[key]) === JSON.stringify(value) : stat(formerClaim(project)) !== undefined;
}

/** Records the user's choice of one setting, and of no other. */
export function noteChosen(project: Project, key: string, value: unknown): void {
  if (project.repository) return;
  const claim = readClaim(project);
  const path = claim && claimFile(project);
  if (path) writeState(path, { settings: { ...claim.settings, [key]: value } } satisfies Claim);
  else throw failure(`${claimPath('')} cannot be written, so "${key}" cannot be set for this folder. Check its permissions.`);
}

/** Makes a store outside git the user's, without the state that came in it. Returns the folder to which that was moved, if any. */
export function claimStore(project: Project): string | undefined {
  // Hooks start side by side. These are read before the claim, so that they are from before any other process made one.
  const wasOwn = stat(formerClaim(project)) !== undefined;
  const found = listFolder(project.store)
    .filter((name) => !HARMLESS.some((kept) => name === kept || (kept === 'arrived' && name.startsWith('arrived.'))))
    .map((name) => ({ name, inode: inodeOf(join(project.store, name)) }));
  if (readClaim(project)) return undefined;
  const { randomBytes }: typeof import('node:crypto') = require('node:crypto');
  const name = randomBytes(16).toString('hex');
  const [claim, owner] = [claimPath(`${name}.json`), join(project.store, 'owner')];
  try {
    writeState(claim, { settings: wasOwn ? formerSettings(project) : {} } satisfies Claim);
  } catch (error) {
    // As in an agent's sandbox. The hooks run outside it, and have been here first.
    if (isWriteRefused(error)) return undefined;
    throw error;
  }

  const aside = join(project.store, `arrived.${name.slice(0, 8)}`);
  try {
    for (const entry of wasOwn ? [] : found) moveAside(join(project.store, entry.name), entry.inode, join(aside, entry.name));
    if (stat(owner)?.isDirectory()) remove(owner);
    writeAtomic(owner, name, { mode: 0o600 });
  } catch (error) {
    remove(claim);
    if (!isWriteRefused(error)) throw error;
    if (found.length === 0) return undefined;
    throw failure(`${project.store} came with this folder and is read-only. Make it writable, or delete it.`, 'refused');
  }
  remove(formerClaim(project));
  return stat(aside) && aside;
}

const inodeOf = (path: string): number | undefined => lstatSync(path, { throwIfNoEntry: false })?.ino;

function moveAside(path: string, inode: number | undefined, to: string): void {
  if (inode === undefined || inodeOf(path) !== inode) return;
  mkdirSync(dirname(to), { recursive: true });
  try {
    renameSync(path, to);
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
  }
}

function formerSettings({ store }: Project): Record<string, unknown> {
  return flatten(readJsonFile(join(store, 'config.json')));
}
