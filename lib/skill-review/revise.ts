import { parseDocument } from '../markdown/frontmatter.ts';
import { REDACTED } from '../redact/redact.ts';

export interface Edit {
  /** `''` adds to the end. */
  find: string;
  replace: string;
  why: string;
}

export interface RevisedSkill {
  text: string;
  made: string[];
  refused: { why: string; because: string }[];
}

/** The host runs these when it loads a skill, without the model or the user seeing them first. */
const INLINE_SHELL = /!`[^`]*`?|```![\s\S]*?(?:```|$)/g;

/** Makes the edits that can be made safely, below the front matter. */
export function revise(original: string, edits: Edit[]): RevisedSkill {
  const head = frontMatterOf(original);
  const revision: RevisedSkill = { text: original, made: [], refused: [] };
  for (const { find, replace, why } of edits) {
    const body = revision.text.slice(head.length);
    const pieces = find === '' ? [`${body.trimEnd()}\n\n`, '\n'] : body.split(find);
    const text = head + pieces.join(find === '' ? replace.trim() : replace);
    const because =
      editProblem({ find, replace, why }, pieces.length - 1) ?? lossIn(original, text) ?? addedPower(original, text);
    if (because) revision.refused.push({ why, because });
    else {
      revision.text = text;
      revision.made.push(why);
    }
  }
  return revision;
}

/** Why `revised` must not take the place of `original`, if it must not. */
export function lossIn(original: string, revised: string): string | undefined {
  const [before, after] = [parseDocument(original), parseDocument(revised)];
  const lost = Object.keys(before.fields).find((field) => !Object.hasOwn(after.fields, field));
  if (lost) return `it loses "${lost}" from the front matter`;
  return after.body.trim().length < before.body.trim().length / 2 ? 'it leaves less than half of the skill' : undefined;
}

function editProblem({ find, replace }: Edit, places: number): string | undefined {
  if (places === 0) return 'the text to replace is not in the body of the skill';
  if (places > 1) return 'the text to replace occurs more than once';
  if (replace.trim() === find.trim()) return 'it changes nothing';
  return replace.includes(REDACTED) ? 'it holds redacted text' : undefined;
}

function addedPower(original: string, revised: string): string | undefined {
  // Front matter can grant tools and add hooks.
  if (frontMatterOf(revised) !== frontMatterOf(original)) return 'it changes the front matter';
  const known = new Set(original.match(INLINE_SHELL));
  const isNew = revised.match(INLINE_SHELL)?.some((command) => !known.has(command));
  return isNew ? 'it adds a command that Claude Code would run on loading the skill' : undefined;
}

const frontMatterOf = (text: string): string => text.slice(0, text.length - parseDocument(text).body.length);
