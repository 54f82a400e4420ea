import { DEFAULT_TARGET } from '../../curation/curator.ts';
import { guardsFor } from '../../guards/compile/compile.ts';
import { type LessonContent, newLesson } from '../../lessons/lesson.ts';
import { withoutFences } from '../../markdown/prose.ts';
import { asSentence } from './rules.ts';

const TAG = /(?<![^\s(*_])#lesson(?![\w/-])[*_]{0,2}[:)]?[*_]{0,2}/i;

/** The lessons that a message tags: the rest of the line after `#lesson`, or else what stands before it, or the next line. */
export function extractTagged(message: string): LessonContent[] {
  if (!/#lesson/i.test(message)) return [];
  const lines = withoutFences(message).split('\n');
  return lines.flatMap((line, index) => {
    // In code or in a quotation, the tag is being talked about.
    const tag = /^\s*>/.test(line) ? null : TAG.exec(line.replace(/`[^`]*`/g, (span) => ' '.repeat(span.length)));
    if (
      !tag ||
      (/\b(?:a|the|with|using|use|as)\s+$/i.test(line.slice(0, tag.index)) &&
        /^\s+(?:tags?|to|in|and)\b|^[.?,]?\s*$/i.test(line.slice(tag.index + tag[0].length)))
    )
      return [];
    const around = [line.slice(tag.index + tag[0].length), line.slice(0, tag.index), lines[index + 1] ?? ''];
    const quote = around
      .map((text) => text.replace(/^[\s:–—-]+|^\s*[*•]\s+|[\s(*_]+$/g, ''))
      .find((text) => /[^\s.!?,;]/.test(text));
    if (!quote) return [];
    // A statement about a thing, with no word of obligation, is no rule.
    const kind = /^(?:the|an?|our|this) (?!.*\b(?:must|should|always|never)\b)/i.test(quote) ? 'fact' : 'rule';
    const reason = 'it was tagged as a lesson';
    return newLesson({
      text: asSentence(quote),
      kind,
      target: DEFAULT_TARGET[kind],
      reason,
      ...guardsFor(quote),
      source: { quote },
    });
  });
}
