import { clip, count, oneLine, shellWord } from '../../base/text.ts';
import type { ContextFile } from '../../context/files.ts';
import { meaningOf } from '../../curation/meaning.ts';
import { eachOverlap, findPairs, type Pair } from '../../curation/pairs.ts';
import { forbidsDemand, linesOfContext, readLine, type WrittenLine } from '../../curation/written-lines.ts';
import { describeTriggers } from '../../guards/describe.ts';
import { type Lesson, oldestFirst } from '../../lessons/lesson.ts';
import { type Checked, type Finding, fault, found, warning } from './finding.ts';

/** A lesson, or a line of a context file. */
interface Statement {
  name: string;
  text: string;
  lesson?: Lesson;
}

const SAME_CONTRACT = 0.5;

export function contractFindings(files: ContextFile[]): Finding[] {
  const findings = new Map<number, Finding>();
  // What a contract rules out is no claim on it, and those that `import` writes are alike by design.
  const contracts = files.map(({ name, contract }) => (name.startsWith('imported-') ? [] : [...meaningOf(contract).for]));
  eachOverlap(contracts, SAME_CONTRACT, (earlier, later) => {
    const problem = `The contracts of ${files[earlier]?.name} and ${files[later]?.name} overlap, so a lesson could go in either.`;
    findings.set(later, fault(problem, 'Merge the files, or say in each contract what belongs in the other.'));
  });
  return [...findings.values()];
}

export function checkAgreement(active: Lesson[], files: ContextFile[], written: WrittenLine[], threshold?: number): Checked {
  const lines = [...linesOfContext(files), ...written];
  const statements: Statement[] = [
    ...lines,
    ...oldestFirst(active)
      .filter(({ enforces }) => !enforces)
      .map((lesson) => ({ name: lesson.id, text: lesson.text, lesson })),
  ];
  const { duplicates, contradictions, partial } = findPairs(
    statements.map(({ text }) => text),
    threshold,
  );
  // Lines of prose are often fragments, so two of them are not held against each other.
  const each = (pairs: Pair[], judge: (earlier: Statement, later: Lesson) => Finding | undefined): Finding[] =>
    pairs.flatMap(([first, second]) => {
      const [earlier, later] = [statements[first], statements[second]?.lesson];
      return found(earlier && later && judge(earlier, later));
    });
  const among = `${count(active.length, 'lesson')} and ${count(lines.length, 'line')} of context and instruction files`;
  return {
    detail: `${among}, compared by their words${partial ? '; there are too many pairs to compare them all' : ''}`,
    findings: [
      ...new Map(
        [...each(contradictions, contradiction), ...forbiddenDemands(active, lines), ...each(duplicates, duplicate)].map(
          (one) => [one.problem, one],
        ),
      ).values(),
    ],
  };
}

/** A lesson that forbids the very command which a line asks for need share no other word with it. */
function forbiddenDemands(active: Lesson[], lines: WrittenLine[]): Finding[] {
  const demanding = lines.map(readLine).filter(({ demands }) => demands.length > 0);
  return active.flatMap((lesson) => {
    const said = JSON.stringify([lesson.text, lesson.guards, lesson.commands]);
    const near = demanding.filter(({ demands }) => demands.some((command) => said.includes(command.split(' ')[0] ?? '')));
    const line = near.find((one) => forbidsDemand(lesson, meaningOf(lesson.text), one));
    return line ? contradiction(line, lesson) : [];
  });
}

function contradiction(earlier: Statement, later: Lesson): Finding {
  const problem = `${later.id} (${quote(later)}) seems to contradict ${earlier.name} (${quote(earlier)}).`;
  return earlier.lesson
    ? fault(problem, 'Retire the wrong one with "clawlike forget ID", or edit each to say where it holds.')
    : warning(problem, `Correct the line, or run "clawlike forget ${shellWord(later.id)}".`);
}

/** The same words with different triggers are two guards. Otherwise the one without triggers is the one to lose. */
function duplicate(earlier: Statement, later: Lesson): Finding | undefined {
  const [theirs, own] = [earlier.lesson ? describeTriggers(earlier.lesson) : '', describeTriggers(later)];
  if (own && theirs !== own && (theirs || !earlier.lesson)) return undefined;
  const spare = own && !theirs ? earlier.name : later.id;
  const isOneScope = earlier.lesson?.scope === later.scope;
  return (isOneScope ? fault : warning)(
    `${later.id} repeats ${earlier.name} (${quote(earlier)}).`,
    isOneScope || !earlier.lesson
      ? `Run "clawlike forget ${shellWord(spare)}".`
      : `One is ${later.scope} and the other ${earlier.lesson.scope}. If one will do, run "clawlike forget ID".`,
  );
}

const quote = ({ text }: { text: string }): string => `"${clip(oneLine(text), 80)}"`;
