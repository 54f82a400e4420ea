import { basename } from 'node:path';
import { decodeText } from '../../base/encoding.ts';
import { listFolder, remove, stat } from '../../base/files.ts';
import { flatten, isRecord, parseJson } from '../../base/json.ts';
import { count, shellWord, timestamp } from '../../base/text.ts';
import { peekObjects } from '../../git/objects.ts';
import { teamTip } from '../../git/tips.ts';
import { leaveNotice } from '../../project/notices.ts';
import type { Project } from '../../project/project.ts';
import { noteLessonsMode } from '../../project/settings-edit.ts';
import { storePath } from '../../project/store.ts';
import { redact } from '../../redact/redact.ts';
import { lessonPath } from '../folders.ts';
import { memoryField } from '../home.ts';
import { LESSON_FORMAT, lessonLine, parseLesson } from '../lesson.ts';
import { readLesson, writeLesson } from '../store.ts';
import type { Turn } from './follow.ts';
import { NONE } from './format.ts';
import { dropCarried, journalOwed } from './migrate.ts';
import { surveyProject } from './resolve.ts';
import type { Survey } from './survey.ts';
import { lagsBehind } from './survey.ts';
import { findTurnedDown } from './turned-down.ts';
import { appendToJournal } from './write.ts';

const TOLD_SINGLY = 3;

/**
 * Writes down what git has done to the decisions, and tells the user. It changes nothing that is in force, since every survey
 * works the same out. The project must be in a repository, and the caller holds the lessons lock.
 */
export async function settleJournal(project: Project): Promise<Survey> {
  let survey = surveyProject(project);
  if (lagsBehind(survey)) {
    // A version that gives way is put where `accept` finds it before the journal lets go of it.
    const notices = keepVersions(project, survey);
    survey = await appendToJournal(survey, survey.ledger, 'Follow the branches');
    for (const notice of notices.slice(0, TOLD_SINGLY)) leaveNotice(project, notice);
    if (notices.length > TOLD_SINGLY)
      leaveNotice(project, `The same goes for ${count(notices.length - TOLD_SINGLY, 'more lesson')}. See "clawlike log".`);
  }
  dropCarried(survey);
  dropTurnedDown(project, survey);
  followTeamMode(project, survey);
  return journalOwed(project, survey);
}

function keepVersions(project: Project, { repository, turns }: Survey): string[] {
  const blobs = peekObjects(
    repository.top,
    turns.map(({ version }) => version),
  );
  return turns.map((turn, index) => {
    const id = basename(turn.path, '.md');
    const lesson = parseLesson(decodeText(blobs[index]?.content ?? Buffer.alloc(0)));
    const record = lessonPath(project, 'personal', id);
    const isLost = turn.what === 'deleted' || (turn.what === 'dropped in review' && turn.isNew);
    if (isLost && lesson.text !== '' && lesson.format <= LESSON_FORMAT && !stat(record)) {
      const memory = memoryField(project, turn.path.replace(/\/?\.clawlike\/lessons\/[^/]+$/, ''));
      writeLesson(record, { ...lesson, status: 'rejected', forgotten: timestamp(), was: 'team', memory });
    }
    return describeTurn(turn, lesson.text === '' ? id : `"${redact(lessonLine(lesson, 100))}"`, shellWord(id));
  });
}

function describeTurn({ what, commit, version, isNew }: Turn, lesson: string, id: string): string {
  if (what === 'deleted')
    return `Commit ${commit?.slice(0, 7)} deleted ${lesson}, so it is forgotten on every branch. Undo: clawlike accept ${id}`;
  if (version === NONE) return `The review kept ${lesson}, which you had forgotten, so it is in force again.`;
  if (what === 'dropped in review' && isNew)
    return `${lesson} was dropped in review, and is no longer in force. To keep it for yourself: clawlike accept ${id} --scope personal`;
  return `The review settled on another version of ${lesson}, which is now in force. Yours: git show ${version.slice(0, 12)}`;
}

function dropTurnedDown(project: Project, { repository, head, main }: Survey): void {
  const tips = [head, main?.local, teamTip(main)].filter((tip) => tip !== undefined);
  const turnedDown = findTurnedDown(project, repository, tips);
  for (const id of listFolder(storePath(project, 'proposed'))) {
    const lesson = readLesson(project, { id, scope: 'personal', path: lessonPath(project, 'personal', id) });
    if (turnedDown.includes(id)) writeLesson(lesson.path, { ...lesson, status: 'rejected' });
    if (turnedDown.includes(id) || lesson.status !== 'candidate') remove(storePath(project, 'proposed', id));
  }
}

function followTeamMode(project: Project, { teamSettings }: Survey): void {
  const settings = teamSettings && parseJson(decodeText(teamSettings));
  const mode = isRecord(settings) ? flatten(settings)['git.lessons'] : undefined;
  if (typeof mode === 'string') noteLessonsMode(project, mode);
}
