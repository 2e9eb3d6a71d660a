// Productions for blocks, loops and branches.
import {
  EMPTY, block, br, br_if, br_table, drop, i32, i64, if_, local, loop, operators, return_, select,
  unreachable,
} from "./instructions.mjs";
import { times } from "./random.mjs";
import { step } from "./variables.mjs";

const MAX_REPEATS = 200;

const fewTypes = b => b.program.randomTypes(b.random.pick([0, 0, 0, 0, 1, 1, 2, 3, 6]));

// Branches

/** Pushes a label's values, at times above others that the branch must discard. */
function valuesFor(b, { types }) {
  return [b.random.chance(0.2) ? b.values(fewTypes(b)) : [], b.values(types)];
}

const forwardLabels = labels => labels.filter(label => !label.isLoop);

/** Leaving the function hides what follows, so inner labels are likelier. */
function forwardLabel(b) {
  const labels = forwardLabels(b.labels);
  return labels[b.random.skewed(labels.length)];
}

function tableIndex(b, count) {
  return b.random.either(
    () => b.expression(i32),
    () => i32.const(b.random.between(-1, count)),
    () => [b.expression(i32), i32.const(count + 1), i32.rem_u],
    () => [b.masked(7), i32.const(b.random.below(3)), i32.sub],
    () => [b.expression(i64), i64.const(0xf00000007n), i64.and, i32.wrap_i64]);
}

function tableBranch(b, labels) {
  const depth = () => b.depthOf(labels[b.random.skewed(labels.length)]);
  const count = b.random.pick([0, 1, 2, 3, 5, 8, 40]);
  return [valuesFor(b, labels[0]), tableIndex(b, count), br_table(times(count, depth), depth())];
}

/** What may follow a branch. It may pop values that are not there. */
function deadCode(b) {
  if (b.random.chance(0.8)) return [];
  return [
    times(b.random.between(1, 3), () => b.random.either(
      () => b.statement(),
      () => b.consume(fewTypes(b)),
      () => [b.random.pick(operators).code, drop],
      () => [select, drop],
      () => [br_if(b.depthOf(forwardLabel(b))), unreachable])),
  ];
}

/** Never falls through. */
function leave(b) {
  const label = forwardLabel(b);
  if (b.takesRisk()) return [unreachable, deadCode(b)];
  const branch = b.random.chance(0.25) ? tableBranch(b, forwardLabels(b.labelsLike(label.types))) :
    [valuesFor(b, label), label === b.labels.at(-1) && b.random.chance(0.7) ? return_ :
      br(b.depthOf(label))];
  return [branch, deadCode(b)];
}

/** A way out of the function is taken less often than others. */
function conditionFor(b, label) {
  return label === b.labels.at(-1) ? [b.expression(i32), i32.const(15), i32.and, i32.const(5),
    i32.eq] : b.condition();
}

function branchIf(b, label = forwardLabel(b), results = []) {
  return [
    b.values(label.types), conditionFor(b, label), br_if(b.depthOf(label)),
    b.adapt(label.types, results),
  ];
}

function leaveIf(b) {
  return [conditionFor(b, b.labels[0]),
    if_(EMPTY, b.inside({ types: [] }, () => [b.sequence(2), leave(b)]))];
}

function continueLoop(b) {
  const label = b.random.pick(b.labels.filter(({ isLoop, isSpent }) => isLoop && !isSpent));
  return label && b.fuelled([], () => b.random.either(
    () => branchIf(b, label),
    () => [valuesFor(b, label), br(b.depthOf(label)), deadCode(b)],
    () => tableBranch(b, b.random.shuffled(b.labelsLike(label.types)))));
}

// Blocks. Each takes its parameters from the stack.

function arm(b, params, results) {
  return b.inside({ types: results }, () => {
    if (b.random.chance(0.1) && b.labels.length > 2) return [b.sequence(), leave(b)];
    if (b.random.chance(0.5)) return [b.sequence(), b.adapt(params, results)];
    return [b.adapt(params, results), b.sequence()];
  });
}

function plainBlock(b, params, results) {
  return block(b.program.blockType(params, results), arm(b, params, results));
}

function conditional(b, params, results) {
  const type = b.program.blockType(params, results);
  if (b.random.chance(0.5))
    return [b.condition(), if_(type, arm(b, params, results), arm(b, params, results))];
  return [
    b.condition(), if_(b.program.blockType(params, params), arm(b, params, params)),
    b.adapt(params, results),
  ];
}

/** Generates a loop's body, in which other locals may be the busy ones. */
function insideLoop(b, label, trips, generate) {
  const favourites = b.random.chance(0.6) ? b.random.shuffled(b.favourites) : b.favourites;
  const makesCalls = b.makesCalls && b.random.chance(0.6);
  return b.with({ favourites, makesCalls, repeats: b.repeats * trips }, () =>
    b.inside(label, generate));
}

/** Gives code that starts a count, and code that advances it and tells whether to go on. */
function counting(b, type, counter, trips) {
  const advance = by => [local.get(counter), type.const(by), type.add, local.tee(counter)];
  const from = value => [type.const(value), local.set(counter)];
  return b.random.either(
    () => [from(trips), [advance(-1), type === i32 ? [] : [i64.eqz, i32.eqz]]],
    () => [from(trips), [advance(-1), type.zero, type.gt_s]],
    () => [from(0), [advance(4), type.const(4 * trips), type.ne]],
    () => [from(1), [local.get(counter), advance(1), drop, type.const(trips), type.lt_s]],
    () => [[], [advance(1), type.const(trips), type.lt_u]]);
}

function countedLoop(b, params, results) {
  const { program, random } = b;
  const trips = b.repeats > MAX_REPEATS ? 1 : random.between(1, 4);
  const type = random.pick([i32, i32, i64]);
  const head = { types: params, isLoop: true };
  const work = () => [b.sequence(6), params.length ? step(b, params.at(-1)) : []];
  const finish = () => {
    head.isSpent = true;
    return b.adapt(params, results);
  };
  return b.borrow(type, counter => {
    const [start, goesOn] = counting(b, type, counter, trips);
    const asLoop = generate =>
      loop(program.blockType(params, results), insideLoop(b, head, trips, generate));
    return [start, random.either(
      () => asLoop(() => [work(), goesOn, br_if(0), finish()]),
      () => asLoop(() => [
        goesOn,
        if_(program.blockType(params, params), b.inside({ types: params }, () => [work(), br(1)])),
        finish(),
      ]),
      () => [
        block(program.blockType(params, params), b.inside({ types: params }, () => [
          asLoop(() => [goesOn, i32.eqz, br_if(1), work(), br(0)]), unreachable,
        ])),
        b.adapt(params, results),
      ])];
  });
}

/** Nests a block for each case around `dispatch`. Case i follows the end of labels[i]. */
function cases(b, labels, dispatch, generateCase) {
  const nest = i => i < 0 ? dispatch() : [
    block(b.program.blockType([], labels[i].types), b.inside(labels[i], () => nest(i - 1))),
    generateCase(i),
  ];
  return nest(labels.length - 1);
}

function switchBlock(b, params, results) {
  const types = fewTypes(b);
  const labels = times(b.random.between(1, 6), () => ({ types }));
  const dispatch = () =>
    tableBranch(b, b.random.chance(0.7) ? labels : forwardLabels(b.labelsLike(types)));
  const generateCase = i => i === labels.length - 1 ? b.adapt(types, results) :
    [b.sequence(3), b.random.chance(0.5) ? br(b.depthOf(labels.at(-1))) : []];
  return [b.consume(params), cases(b, labels, dispatch, generateCase)];
}

export function structure(b, results) {
  const params = b.random.chance(0.2) ? results : fewTypes(b);
  const kind = b.random.pick([plainBlock, conditional, conditional, countedLoop, switchBlock]);
  return [b.values(params), kind(b, params, results)];
}

// State machines, as Go compiles every function: a jump sets a local to the number of a state and
// goes back to a br_table on it, at the top of a loop.

function stateMachine(b) {
  const { random } = b;
  const labels = times(random.between(2, 8), () => ({ types: [] }));
  const caseOf = times(random.between(2, 12), () => random.below(labels.length));
  if (random.chance(0.7)) caseOf.sort();
  return b.borrow(i32, state => {
    const head = { types: [], isLoop: true, state, caseOf, current: Infinity };
    const dispatch = () => {
      const depths = caseOf.map(i => b.depthOf(labels[i]));
      return [
        random.chance(0.1) ? [b.leaf(i32), b.observe(i32)] : [],
        local.get(state), br_table(depths.slice(0, -1), depths.at(-1)),
      ];
    };
    const generateCase = i => {
      head.current = i;
      const code = () => [b.sequence(3), random.chance(0.7) ? jump(b, head) : []];
      // A loop may keep other locals in registers, which a jump out of it must put back.
      const once = { types: [], isLoop: true, isSpent: true };
      return random.chance(0.3) ? loop(EMPTY, insideLoop(b, once, 1, code)) : code();
    };
    const start = random.chance(0.7) ? [b.masked(random.pick([0, 3])), local.set(state)] : [];
    return [start, loop(EMPTY, insideLoop(b, head, 1, () => [
      random.chance(0.1) ? b.statement() : [], cases(b, labels, dispatch, generateCase),
    ]))];
  });
}

/** Only a jump to a later case is free. */
function jump(b, head = b.random.pick(b.labels.filter(({ caseOf }) => caseOf))) {
  if (!head) return null;
  const { random } = b;
  const { state, caseOf, current } = head;
  const [one, other] = times(2, () => random.between(-1, caseOf.length));
  const isForward = number => (caseOf[number] ?? caseOf.at(-1)) > current;
  const set = number => [i32.const(number), local.set(state)];
  const back = () => br(b.depthOf(head));
  const onlyIf = generate => [b.condition(), if_(EMPTY, b.inside({ types: [] }, generate))];
  const generate = () => random.either(
    () => [set(one), back()],
    () => onlyIf(() => [set(one), back()]),
    () => onlyIf(() => [b.sequence(2), set(one), back()]),
    () => [set(one), b.leaf(i32), br_if(b.depthOf(head))],
    () => [set(one), i32.const(other), local.set(b.writable(i32)), back()],
    () => [set(one), onlyIf(() => set(other)), back()],
    () => [b.condition(), if_(EMPTY, set(one), set(other)), back()],
    () => [b.condition(), if_(i32.code, i32.const(one), i32.const(other)), local.set(state),
      back()],
    () => [i32.const(one), i32.const(other), b.condition(), select, local.set(state), back()]);
  return isForward(one) && isForward(other) ? generate() : b.fuelled([], generate);
}

export const expressions = [
  [3, (b, type) => structure(b, [type])],
  [1, (b, type) => branchIf(b, forwardLabel(b), [type])],
];

function withResults(b, kind) {
  const [params, results] = b.random.chance(0.6) ? [[], []] : [fewTypes(b), fewTypes(b)];
  return [b.values(params), kind(b, params, results), b.consume(results)];
}

export const statements = [
  [3, b => withResults(b, plainBlock)],
  [4, b => withResults(b, conditional)],
  [6, b => withResults(b, countedLoop)],
  [1, b => withResults(b, switchBlock)],
  [3, stateMachine], [4, b => jump(b)], [4, b => branchIf(b)], [2, leaveIf], [2, continueLoop],
];
