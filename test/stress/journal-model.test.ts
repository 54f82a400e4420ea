import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { findProject } from '../../lib/context/find-project.ts';
import { loadLessons } from '../../lib/lessons/store.ts';
import { loadIndex } from '../../lib/recall/load-index.ts';
import { addRemote, cloneAs } from '../support/git.ts';
import { memory, PACKAGE } from '../support/sandbox.ts';
import { seededRandom } from '../support/seeded-random.cjs';

// Two clones decide at random, between all that people do with git. For a long run:
//   STRESS_STEPS=5000 STRESS_SEED=11 npm run test:stress -- journal-model

const STEPS = Number(process.env.STRESS_STEPS ?? 150);
const SEED = Number(process.env.STRESS_SEED ?? 1);
const FOLDER = '.clawlike/lessons';
const textOf = (markdown) => markdown.trim().split('\n').at(-1);

/** What should be in force in a clone: the team's lessons as last fetched, under its own decisions that have not come back. */
class Reference {
  fetched = new Map();
  /** By id: the text, or nothing for a forgotten lesson. */
  pending = new Map();
  landed = new Set();

  decide(id, text) {
    this.pending.set(id, text);
    this.landed.delete(id);
  }

  /** The team's branch has changed a lesson from one text to another. */
  merged(id, before, after, isOwn) {
    const mine = this.pending.get(id);
    if (this.pending.has(id) && (mine === after || (mine === before && !isOwn))) this.landed.add(id);
  }

  fetch(team) {
    this.fetched = new Map(team);
    for (const id of this.landed) this.pending.delete(id);
    this.landed.clear();
  }

  get inForce() {
    return new Map([...new Map([...this.fetched, ...this.pending])].filter(([, text]) => text !== undefined));
  }
}

class World {
  team = new Map();
  log = [];
  serial = 0;

  constructor(box, mode, random) {
    Object.assign(this, { box, mode, random });
    const remote = addRemote(box);
    this.forge = cloneAs(box, 'Forge', remote);
    this.clones = ['Ada', 'Ben'].map((name) => ({ name, folders: [cloneAs(box, name, remote)], reference: new Reference() }));
  }

  pick(items) {
    return items[Math.floor(this.random() * items.length)];
  }

  /** Whether it worked. People meet conflicts and refusals, and go on. */
  tryGit(cwd, ...args) {
    try {
      this.box.git(args, cwd);
      return true;
    } catch {
      return false;
    }
  }

  branches(cwd, pattern) {
    return this.box.git(['for-each-ref', '--format=%(refname:short)', pattern], cwd).split('\n').filter(Boolean);
  }

  userState({ folders }) {
    const refs = this.box.git(['for-each-ref', 'refs/heads/main', 'refs/heads/topic*', 'refs/stash'], folders[0]);
    const status = (cwd) =>
      this.box.git(['--no-optional-locks', 'status', '--porcelain=v2', '--branch', '--no-ahead-behind', '-uall'], cwd);
    return [
      refs,
      ...folders.map((cwd) =>
        status(cwd)
          .replace(/^# branch\.ab.*\n?/m, '')
          .trim(),
      ),
    ];
  }

  async product(clone, run) {
    const before = this.mode === 'side' && this.userState(clone);
    const result = await run();
    if (before) assert.deepEqual(this.userState(clone), before, "the user's state has changed");
    return result;
  }

  async actual(cwd) {
    const [lessons, indexed] = await this.box.call(() => {
      const project = findProject(cwd, { thorough: true });
      return [loadLessons(project).filter(({ status }) => status === 'active'), loadIndex(project, 'quick').header.count];
    });
    assert.equal(indexed, lessons.length, 'the guards go by other lessons than the commands do');
    return new Map(lessons.map(({ id, text }) => [id, text]));
  }

  async check({ folders, reference }) {
    for (const cwd of folders) assert.deepEqual(await this.actual(cwd), reference.inForce, `in ${basename(cwd)}`);
  }

  /** Those of which it has the latest version, and that the other clone is not changing. */
  freeIds(clone) {
    const other = this.clones.find((one) => one !== clone).reference;
    const isBusy = (id) => other.pending.has(id) && other.pending.get(id) !== this.team.get(id);
    return [...clone.reference.inForce.keys()].filter(
      (id) => !isBusy(id) && clone.reference.fetched.get(id) === this.team.get(id),
    );
  }

  /** A decision's command, and what it leaves in force. */
  decision(clone) {
    const id = this.pick(this.freeIds(clone));
    const text = `Lesson ${this.serial++} holds.`;
    const kind = this.pick(['remember', 'edit', 'edit', clone.reference.inForce.size > 8 ? 'forget' : 'remember', 'forget']);
    if (!id || kind === 'remember') return { args: ['remember', text], text };
    return kind === 'edit' ? { args: ['edit', id, '--text', text], id, text } : { args: ['forget', id], id };
  }

  async decide(clone, cwd) {
    const { args, text } = this.decision(clone);
    this.log.push(`  ${args.join(' ')}`);
    const { id } = JSON.parse(await this.product(clone, () => this.box.ok([...args, '--json'], { cwd })));
    clone.reference.decide(id, text);
  }

  fetch(clone) {
    this.box.git(['fetch', '-q', '--prune'], clone.folders[0]);
    clone.reference.fetch(this.team);
  }

  /** Merges a branch of the remote as a forge does, unless it conflicts. */
  merge(clone, branch, how) {
    const { box, forge } = this;
    box.git(['fetch', '-q', '--prune'], forge);
    const steps = {
      squash: [
        ['merge', '--squash', `origin/${branch}`],
        ['commit', '--no-edit'],
      ],
      'bare squash': [
        ['merge', '--squash', `origin/${branch}`],
        ['commit', '-m', 'Lessons'],
      ],
      merge: [['merge', '--no-ff', '--no-edit', `origin/${branch}`]],
    }[how];
    // Where git takes two lessons for one that was renamed, it can leave conflict markers and report success.
    const isMerged =
      steps.every((args) => this.tryGit(forge, ...args)) && !this.tryGit(forge, 'grep', '-q', '^<<<<<<<', '--', FOLDER);
    this.log.push(`  ${how} of ${branch}: ${isMerged}`);
    if (!isMerged) return box.git(['reset', '-q', '--hard', 'origin/main'], forge);
    box.git(['push', '-q', 'origin', 'main', ...(this.random() < 0.5 ? [`:${branch}`] : [])], forge);
    const names = box.git(['ls-files', FOLDER], forge).split('\n').filter(Boolean);
    const team = new Map(names.map((name) => [basename(name, '.md'), textOf(readFileSync(join(forge, name), 'utf8'))]));
    for (const id of new Set([...team.keys(), ...this.team.keys()])) {
      if (team.get(id) === this.team.get(id)) continue;
      this.log.push(`  team: ${id} = ${team.get(id)}`);
      for (const one of this.clones) one.reference.merged(id, this.team.get(id), team.get(id), one === clone);
    }
    this.team = team;
  }

  commitCode(cwd, name = `code-${this.serial++}.txt`) {
    this.box.write(join(cwd, name), `${this.serial++}\n`);
    return this.tryGit(cwd, 'add', name) && this.tryGit(cwd, 'commit', '-m', `Change ${name}`, '--', name);
  }

  /** The first commit is from before the memory, and resetting to it would take the memory out on purpose. */
  hasOwnCommit(cwd) {
    return this.box.git(['rev-list', '--max-count=1', 'HEAD', '^origin/main'], cwd) !== '';
  }
}

const STEPS_BY_WEIGHT = {
  decide: [6, (world, clone, cwd) => world.decide(clone, cwd)],
  'killed decision': [
    1,
    async (world, clone, cwd) => {
      const { args, id, text } = world.decision(clone);
      const env = {
        KILL_PROGRAM: 'clawlike',
        KILL_TRACE: join(world.box.dir, 'trace'),
        KILL_AT: String(1 + Math.floor(world.random() * 36)),
        NODE_OPTIONS: `--require ${JSON.stringify(join(PACKAGE, 'test/support/kill-at-write.cjs'))}`,
      };
      world.log.push(`  ${args.join(' ')}, at write ${env.KILL_AT}`);
      await world.product(clone, () => world.box.run(join(PACKAGE, 'bin/clawlike'), args, { cwd, env }));
      const actual = await world.actual(cwd);
      const decided = id ?? [...actual].find(([, other]) => other === text)?.[0];
      if (decided && actual.get(decided) === text) clone.reference.decide(decided, text);
    },
  ],
  commit: [1, (world, _, cwd) => world.commitCode(cwd)],
  'new branch': [
    2,
    (world, _, cwd) => {
      const root = world.box.git(['rev-list', '--max-parents=0', 'HEAD'], cwd);
      world.tryGit(
        cwd,
        'switch',
        '--no-track',
        '-c',
        `topic${world.serial++}`,
        world.pick(['main', 'origin/main', 'origin/main', 'HEAD', root]),
      );
    },
  ],
  switch: [2, (world, _, cwd) => world.tryGit(cwd, 'switch', world.pick(['main', ...world.branches(cwd, 'refs/heads/topic*')]))],
  'delete branch': [
    2,
    (world, _, cwd) => world.tryGit(cwd, 'branch', '-D', world.pick(world.branches(cwd, 'refs/heads/topic*')) ?? ''),
  ],
  reset: [1, (world, _, cwd) => world.hasOwnCommit(cwd) && world.tryGit(cwd, 'reset', '--hard', 'HEAD~1')],
  stash: [
    1,
    async (world, clone, cwd) => {
      world.box.write(join(cwd, 'scratch.txt'), 'work\n');
      // A kill can leave the index locked until clawlike next runs, and then git stashes nothing.
      const isStashed = world.tryGit(cwd, 'stash', '-u');
      await world.check(clone);
      await world.product(clone, () => world.box.sync({ cwd }));
      const end = world.pick(['pop', 'drop']);
      if (isStashed) world.box.git(['stash', end], cwd);
      world.tryGit(cwd, 'clean', '-f', 'scratch.txt');
    },
  ],
  rebase: [1, (world, _, cwd) => world.tryGit(cwd, 'rebase', 'origin/main') || world.tryGit(cwd, 'rebase', '--abort')],
  'aborted rebase': [
    1,
    async (world, clone, cwd) => {
      world.commitCode(cwd, 'both.txt');
      const other = world.box.git(['rev-parse', 'HEAD'], cwd);
      if (!world.tryGit(cwd, 'reset', '--keep', 'HEAD~1') || !world.commitCode(cwd, 'both.txt')) return;
      if (world.tryGit(cwd, 'rebase', other)) return;
      await world.decide(clone, cwd);
      world.tryGit(cwd, 'add', '-A');
      world.tryGit(cwd, 'rebase', '--abort');
    },
  ],
  revert: [
    1,
    (world, clone, cwd) => {
      const [commit, ...paths] = world.box
        .git(['log', '-1', '--no-merges', '--no-renames', '--name-only', '--format=%H', '--', FOLDER], cwd)
        .split(/\n+/);
      const ids = paths.map((path) => basename(path, '.md'));
      if (ids.length === 0 || !ids.every((id) => world.freeIds(clone).includes(id))) return;
      if (!world.tryGit(cwd, 'revert', '--no-edit', commit)) return void world.tryGit(cwd, 'revert', '--abort');
      for (const path of world.box
        .git(['show', '--no-renames', '--name-only', '--format=', '--', FOLDER], cwd)
        .split('\n')
        .filter(Boolean)) {
        const text = existsSync(join(cwd, path)) ? textOf(readFileSync(join(cwd, path), 'utf8')) : undefined;
        world.log.push(`  ${basename(path)} = ${text}`);
        clone.reference.decide(basename(path, '.md'), text);
      }
    },
  ],
  fetch: [2, (world, clone) => world.fetch(clone)],
  pull: [
    1,
    (world, clone, cwd) => {
      world.fetch(clone);
      if (!world.tryGit(cwd, 'merge', '--no-edit', 'origin/main')) world.tryGit(cwd, 'merge', '--abort');
    },
  ],
  worktree: [
    1,
    (world, { folders }) => {
      if (folders.length > 1) return world.box.git(['worktree', 'remove', '--force', folders.pop()], folders[0]);
      folders.push(`${folders[0]}-${world.serial++}`);
      world.box.git(
        ['worktree', 'add', '--no-track', '-b', `topic${world.serial++}`, folders[1], world.pick(['main', 'origin/main'])],
        folders[0],
      );
    },
  ],
  turn: [1, (world, clone, cwd) => world.product(clone, () => world.box.transcript({ cwd }).turn('Go on.'))],
  publish: [
    2,
    async (world, clone, cwd) => {
      clone.reference.fetch(world.team);
      const run = () => world.box.ok(['publish', '--push', '--keep', 'mine', '--json'], { cwd });
      const { branch, lessons } = JSON.parse(await world.product(clone, run));
      const expected = [...clone.reference.pending].filter(([id, text]) => text !== world.team.get(id)).map(([id]) => id);
      assert.deepEqual(lessons.map(({ id }) => id).sort(), expected.sort(), 'publish offers other lessons than wait');
      if (branch && world.random() < 0.7) world.merge(clone, branch, world.pick(['squash', 'bare squash', 'merge']));
    },
  ],
  'merge topic': [
    1,
    (world, clone, cwd) => {
      const name = `${clone.name}-${world.serial++}`;
      if (!world.hasOwnCommit(cwd) || !existsSync(join(cwd, '.clawlike/context'))) return;
      world.box.git(['push', '-q', 'origin', `HEAD:refs/heads/${name}`], cwd);
      world.merge(clone, name, world.pick(['squash', 'merge']));
    },
  ],
};

for (const mode of ['side', 'commit']) {
  test(`in ${mode} mode, ${STEPS} random steps lose, double and bring back no lesson`, async (t) => {
    const box = await memory(t, '--lessons', mode);
    const world = new World(box, mode, seededRandom(SEED));
    const names = Object.entries(STEPS_BY_WEIGHT).flatMap(([name, [weight]]) => Array(weight).fill(name));
    for (let step = 1; step <= STEPS; step++) {
      const [name, clone] = [world.pick(names), world.pick(world.clones)];
      const cwd = world.pick(clone.folders);
      world.log.push(`${step} ${basename(cwd)}: ${name}`);
      try {
        await STEPS_BY_WEIGHT[name][1](world, clone, cwd);
        // Often git does several things before clawlike next looks.
        if (world.random() < 0.6 || step === STEPS) await world.check(clone);
      } catch (error) {
        if (process.env.STRESS_KEEP) cpSync(box.dir, process.env.STRESS_KEEP, { recursive: true });
        assert.fail(`Seed ${SEED}:\n${world.log.slice(-Number(process.env.STRESS_LOG ?? 40)).join('\n')}\n${error.message}`);
      }
    }
    assert.ok(world.team.size > 0 || STEPS < 100, 'no lesson ever reached the team');
  });
}
