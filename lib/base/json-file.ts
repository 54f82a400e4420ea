import { applyEdits, modify, type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { failure, messageOf } from './errors.ts';
import { stat } from './files.ts';
import { isRecord } from './json.ts';
import { editTextFile, readTextFile } from './text-file.ts';
import { MEGABYTE } from './units.ts';

/** A JSON object as people type it, comments and trailing commas included. A missing or empty file is `{}`. */
export function readJsonFile(path: string, within?: string): Record<string, unknown> {
  try {
    return stat(path) ? parseTyped(readTextFile(path, MEGABYTE, within)) : {};
  } catch (error) {
    throw failure(`${path} cannot be read: ${messageOf(error)}. Fix or delete the file.`);
  }
}

/** Sets one value, or removes it if `value` is undefined, and leaves the rest of the file as it was typed. */
export function editJsonFile(path: string, keys: string[], value: unknown): boolean {
  const isSet = (file: unknown): boolean =>
    JSON.stringify(keys.reduce((node, key) => (isRecord(node) ? node[key] : undefined), file)) === JSON.stringify(value);
  if (isSet(readJsonFile(path))) return false;
  return editTextFile(path, (typed) => {
    const edited = withValue(typed.trim() === '' ? '{}\n' : typed, keys, value);
    if (edited !== undefined && isSet(parse(edited))) return edited;
    throw failure(
      `${path} is left as it is: "${keys.join('.')}" is set twice there, or its parent is not an object. Edit it by hand.`,
    );
  });
}

function withValue(text: string, keys: string[], value: unknown): string | undefined {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length };
  try {
    return applyEdits(text, modify(text, keys, value, { formattingOptions }));
  } catch {
    return undefined;
  }
}

function parseTyped(text: string): Record<string, unknown> {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset).split('\n').length;
    throw failure(`line ${line} is not valid JSON (${printParseErrorCode(first.error)})`);
  }
  if (!isRecord(value)) throw failure('it must hold a JSON object');
  return value;
}
