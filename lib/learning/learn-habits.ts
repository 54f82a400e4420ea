import { loadPastCalls, RECENT_SESSIONS } from '../guards/history/backtest.ts';
import { loadLessons } from '../lessons/store.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings-schema.ts';
import { loadCatalog } from '../sessions/catalog.ts';
import { findHabits } from './extract/habits.ts';
import { submitProposals } from './submit.ts';

export async function learnHabits(project: Project, settings: Settings): Promise<void> {
  const own = new Set(loadCatalog(project).flatMap(({ id, teammates }) => (teammates ? [] : id)));
  const calls = loadPastCalls(project, RECENT_SESSIONS).calls.filter(({ session, rewound }) => own.has(session) && !rewound);
  const settled = new Set(loadLessons(project).map(({ text }) => text));
  await submitProposals(
    project,
    findHabits(calls, settings['learn.habitRuns']).filter(({ text }) => !settled.has(text)),
  );
}
