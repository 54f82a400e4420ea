import type * as Unbash from 'unbash';
import { isMove, type Place, placeAfter, START } from './folder.ts';
import { inputOf, printedBy, wordsOf } from './words.ts';
import { unwrap } from './wrappers.ts';

/** One simple command. A wrapper is a step, and so is what it wraps. A redirection that stands alone is one with no words. */
export interface Step {
  /** Unquoted. */
  words: string[];
  /** The words that only running the line would tell, such as `$name`. */
  unknown: string[];
  /** Those set for it alone, as `NAME=value`. */
  variables: string[];
  /** Where `cd` has led by then. */
  place: Place;
  runner?: Step;
  /** The text of a heredoc or an `echo` that feeds it. */
  input?: string;
  /** The text that it prints, where the line shows that. */
  output?: string;
  redirects: { operator: string; target: string }[];
  /** What must have succeeded for it to run. */
  gate?: Gate;
  /** The steps of one pipeline run together, and share this number. */
  moment: number;
}

export interface Gate {
  steps: Step[];
  earlier?: Gate;
}

/** What a line of shell would run. Comments, heredoc bodies and quoted text are not commands. */
export interface ShellReading {
  /** In the order written. */
  steps: Step[];
  /** Those that have succeeded if the line has. A pipe or a `;` hides the status of what stands before it. */
  proven: Step[];
  /** Each pipeline as one line, for regular expressions. */
  pipelines: string[];
}

interface Scope {
  reading: ShellReading;
  depth: number;
  shell: { place: Place; errexit?: boolean; pipefail?: boolean };
  gate?: Gate;
  moment?: number;
  piped?: string;
}

const MAX_WRAPPERS = 16;

export function readShell(source: string): ShellReading {
  const reading: ShellReading = { steps: [], proven: [], pipelines: [] };
  if (source !== '') reading.proven = readScript(source, { reading, depth: 0, shell: { place: START } });
  return reading;
}

export const commandsOf = ({ steps }: ShellReading): string[][] =>
  steps.flatMap(({ words }) => (words.length > 0 ? [words] : []));

export function isGatedBy({ gate }: Step, other: Step): boolean {
  for (let link = gate; link; link = link.earlier) if (link.steps.includes(other)) return true;
  return false;
}

function readScript(source: string, scope: Scope): Step[] {
  const { parse }: typeof Unbash = require('unbash');
  return read(parse(source), scope);
}

/** Adds a node's steps to the reading, and returns those that its success proves. The parser limits how deep nodes go. */
function read(node: Unbash.SyntaxNode, scope: Scope): Step[] {
  switch (node.type) {
    case 'Script':
    case 'CompoundList':
      return readList(node.commands, scope);
    case 'AndOr':
      return readAndOr(node, scope);
    case 'Pipeline':
      return readPipeline(node, scope);
    case 'Command':
      return readCommand(node, scope);
    case 'Subshell':
      return read(node.body, apart(scope));
    case 'BraceGroup':
      return read(node.body, scope);
    case 'Redirected':
      // The shell opens the file of `{ cd web; ls; } > list` before it runs the group.
      addStep({ words: [], unknown: [], variables: [], output: printedBy(node.command), redirects: redirectsOf(node) }, scope);
      for (const redirect of node.redirects) readInside(redirect, apart(scope));
      return read(node.command, scope);
    case 'If':
      read(node.then, behind(read(node.clause, scope), scope));
      for (const branch of [...node.elif, ...(node.else ? [node.else] : [])]) read(branch, scope);
      return [];
    // A `cd` in these does not move what follows them.
    case 'CommandExpansion':
    case 'ProcessSubstitution':
    case 'Function':
      readInside(node, apart(scope));
      return [];
    default:
      readInside(node, scope);
      return [];
  }
}

/** An expression is as deep as it is long, so its parts are walked without recursion. */
function readInside(node: Unbash.SyntaxNode, scope: Scope): void {
  const { forEachChild }: typeof Unbash = require('unbash');
  const stack = [node];
  for (let next = stack.pop(); next; next = stack.pop()) {
    const children: Unbash.SyntaxNode[] = [];
    if (next === node || /^(?:Arithmetic|Test)/.test(next.type)) forEachChild(next, (child) => children.push(child));
    else read(next, scope);
    for (const child of children.reverse()) stack.push(child);
  }
}

const apart = (scope: Scope, place: Place = scope.shell.place): Scope => ({ ...scope, shell: { ...scope.shell, place } });

const behind = (steps: Step[], scope: Scope): Scope =>
  steps.length > 0 ? { ...scope, gate: { steps, earlier: scope.gate } } : scope;

function readList(statements: readonly Unbash.Statement[], outer: Scope): Step[] {
  const proven: Step[] = [];
  let scope = outer;
  for (const statement of statements) {
    const { command, background } = statement;
    const steps = read(command, background ? apart(scope) : scope);
    // `set -e` overlooks a failure on the left of `&&`.
    const isFatal = command.type === 'AndOr' ? givesUp(command.commands.at(-1)) : scope.shell.errexit;
    if (background || !(isFatal || statement === statements.at(-1))) continue;
    proven.push(...steps);
    scope = behind(steps, scope);
  }
  return proven;
}

function readAndOr({ commands, operators }: Unbash.AndOr, outer: Scope): Step[] {
  let [proven, scope]: [Step[], Scope] = [[], outer];
  for (const [index, command] of commands.entries()) {
    if (operators[index - 1] === '||') {
      const left = commands[index - 1];
      const { place } = outer.shell;
      read(command, left?.type === 'Command' && isMove(left.name?.value) ? apart(outer, place.before ?? place) : outer);
      if (!givesUp(command)) [proven, scope] = [[], outer];
    } else {
      const steps = read(command, scope);
      proven.push(...steps);
      scope = behind(steps, scope);
    }
  }
  return proven;
}

/** As `exit 1` does, after `||`. */
function givesUp(node: Unbash.SyntaxNode | undefined): boolean {
  if (node?.type === 'BraceGroup') return givesUp(node.body.commands.at(-1)?.command);
  return node?.type === 'Command' && node.name?.value === 'exit' && wordsOf(node).words[1] !== '0';
}

function readPipeline({ commands, prefixes }: Unbash.Pipeline, scope: Scope): Step[] {
  const { reading, shell } = scope;
  reading.pipelines.push(commands.map((stage) => (stage.type === 'Command' ? wordsOf(stage).words.join(' ') : '')).join(' | '));
  const moment = scope.moment ?? reading.steps.length;
  const stages = commands.map((stage, index) =>
    read(stage, commands.length > 1 ? { ...apart(scope), moment, piped: printedBy(commands[index - 1]) } : scope),
  );
  return prefixes.some(({ type }) => type === 'Negation') ? [] : stages.slice(shell.pipefail ? 0 : -1).flat();
}

function readCommand(node: Unbash.Command, scope: Scope): Step[] {
  // A command's substitutions come before its own `cd`.
  const inside = { ...apart(scope), piped: undefined };
  const variables = node.prefix.flatMap((item) => (item.type === 'Assignment' ? item.text.replace(/["']/g, '') : []));
  const input = inputOf(node) ?? scope.piped;
  const steps = addStep({ ...wordsOf(node), variables, input, output: printedBy(node), redirects: redirectsOf(node) }, scope);
  readInside(node, inside);
  return steps;
}

const redirectsOf = ({ redirects }: Unbash.Command | Unbash.Redirected): Step['redirects'] =>
  redirects.flatMap((one) => (one.type === 'Redirect' && one.target ? { operator: one.operator, target: one.target.value } : []));

function addStep(found: Omit<Step, 'place' | 'moment'>, scope: Scope): Step[] {
  const { reading, depth, shell, gate, moment = reading.steps.length } = scope;
  const step: Step = { ...found, place: shell.place, gate, moment };
  const { words, unknown, input } = step;
  reading.steps.push(step);
  shell.place = placeAfter(words, shell.place);
  if (words[0] === 'set') Object.assign(shell, optionsIn(words));
  if (depth >= MAX_WRAPPERS) return [step];

  const { commands, scripts } = unwrap(words, input);
  const inner = { ...scope, depth: depth + 1, moment };
  const wrapped = commands.flatMap((command) => {
    const variables = [...step.variables, ...words.slice(1, -command.length).filter((word) => /^\w+=/.test(word))];
    return command.length > 0 ? addStep({ words: command, unknown, variables, input, runner: step, redirects: [] }, inner) : [];
  });
  const own = words[0] === 'eval' ? shell : { place: shell.place, ...optionsIn(words) };
  const scripted = scripts.flatMap((script) =>
    readScript(script, { ...inner, moment: scope.moment, piped: undefined, shell: own }),
  );
  return [step, ...wrapped, ...scripted];
}

/** What `set` or a shell's own arguments switch. */
function optionsIn(words: string[]): Pick<Scope['shell'], 'errexit' | 'pipefail'> {
  const errexit = words.findLast((word) => /^[-+][a-z]*e[a-z]*$/.test(word));
  const pipefail = words[words.indexOf('pipefail') - 1];
  return { ...(errexit && { errexit: errexit.startsWith('-') }), ...(pipefail && { pipefail: pipefail.startsWith('-') }) };
}
