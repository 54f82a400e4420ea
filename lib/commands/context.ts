import type { Actor, Memory } from '../memory/open.ts';
import { actorHere, findMemory, openMemory } from '../memory/open.ts';

/** Sets the exit code of a command that has more to do, or has printed its result. Any other failure is thrown. */
export type Exit = (code: number) => void;

export const memoryHere = (through: Actor['through'] = 'command'): Memory => openMemory(process.cwd(), actorHere(through));

export const memoryHereIfAny = (): Memory | undefined => findMemory(process.cwd(), actorHere('command'));
