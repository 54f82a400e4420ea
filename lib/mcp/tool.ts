import * as z from 'zod';
import { mapStrings } from '../base/json.ts';
import type { Memory } from '../memory/open.ts';
import { redact } from '../redact/redact.ts';
import { shortenedNotes } from './fit.ts';

export interface Tool<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodObject = z.ZodObject> {
  name: string;
  title: string;
  description: string;
  writes: boolean;
  /** Strict, so that a misspelt argument is refused, where ignoring it could lose a guard. */
  input: Input;
  output: Output;
  run(memory: Memory, given: z.output<Input>): Promise<z.input<Output>> | z.input<Output>;
}

export const defineTool = <Input extends z.ZodObject, Output extends z.ZodObject>(
  tool: Tool<Input, Output>,
): Tool<Input, Output> => tool;

/** An argument that is text. Its description is all that the model is told of it. */
export const words = (description: string, max: number = 1_000): z.ZodString => z.string().max(max).describe(description);

/** Every result has these: what was left out and how to get it, and what else the command line would have said. */
export const notes = z.array(z.string());

/** A lesson that was written by hand may hold a secret or a `<private>` span, in any field. No hook gives those to a model. */
export const redacted = <T>(value: T): T => mapStrings(value, redact);

export type Note = string | false | undefined;

export const notesOf = (...all: Note[]): string[] => shortenedNotes(all.filter((note): note is string => Boolean(note)));
