import type * as Unbash from 'unbash';
import { unwrap } from './wrappers.ts';

/** What a line of shell would run. Comments, heredoc bodies and quoted text are not commands. */
export interface ShellReading {
  /** Each simple command as its words, unquoted, in the order written. A wrapper is listed, and so is what it wraps. */
  commands: string[][];
  /** For a wrapped command, the one that runs it. */
  runners: Map<string[], string[]>;
  /** Each pipeline as one line, for regular expressions. */
  pipelines: string[];
  redirected: string[];
}

const MAX_DEPTH = 16;

export function readShell(source: string): ShellReading {
  const reading: ShellReading = { commands: [], runners: new Map(), pipelines: [], redirected: [] };
  if (source !== '') readScript(source, reading, 0);
  return reading;
}

function readScript(source: string, reading: ShellReading, depth: number): void {
  const { forEachChild, parse }: typeof Unbash = require('unbash');
  const piped = new Map<Unbash.SyntaxNode, string>();
  const nodes: Unbash.SyntaxNode[] = [parse(source)];
  for (let node = nodes.pop(); node; node = nodes.pop()) {
    if (node.type === 'Pipeline') {
      const stages = node.commands.map((stage) => (stage.type === 'Command' ? wordsOf(stage) : []));
      reading.pipelines.push(stages.map((words) => words.join(' ')).join(' | '));
      for (const [index, stage] of node.commands.entries()) {
        const text = printedBy(node.commands[index - 1]);
        if (text !== undefined) piped.set(stage, text);
      }
    } else if (node.type === 'Command') addCommand(wordsOf(node), inputOf(node) ?? piped.get(node), reading, depth);
    else if (node.type === 'Redirect' && node.target) reading.redirected.push(node.target.value);
    const children: Unbash.SyntaxNode[] = [];
    forEachChild(node, (child) => children.push(child));
    for (const child of children.reverse()) nodes.push(child);
  }
}

function addCommand(words: string[], input: string | undefined, reading: ShellReading, depth: number): void {
  if (words.length === 0) return;
  reading.commands.push(words);
  if (depth >= MAX_DEPTH) return;
  const { commands, scripts } = unwrap(words, input);
  for (const inner of commands) {
    reading.runners.set(inner, words);
    addCommand(inner, input, reading, depth + 1);
  }
  for (const script of scripts) readScript(script, reading, depth + 1);
}

function wordsOf({ name, args }: Unbash.Command): string[] {
  return name ? [name.value, ...args.map((arg) => (arg.type === 'Word' ? arg.value : arg.text))] : [];
}

function inputOf({ redirects }: Unbash.Command): string | undefined {
  const input = redirects.findLast(({ type }) => type === 'HereDoc' || type === 'HereString');
  return input?.type === 'HereDoc' ? input.body.text : input?.target?.value;
}

/** The text that `echo` or `cat <<EOF` hands to the next stage, which may be a shell. */
function printedBy(stage: Unbash.CommandNode | undefined): string | undefined {
  if (stage?.type !== 'Command') return undefined;
  const [program, ...args] = wordsOf(stage);
  return program === 'echo' ? args.join(' ').replace(/^-[neE]+ /, '') : program === 'cat' ? inputOf(stage) : undefined;
}
