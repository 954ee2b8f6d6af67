import type { Answer, Budget } from './verdict.ts';

/** Operations being put in order, one at a time. A move is the number of the one that goes next. */
export interface Puzzle {
  isSolved(): boolean;
  /** The moves to try from here, the most promising first. */
  moves(): number[];
  /** False, with nothing changed, if the move is illegal. */
  play(move: number): boolean;
  undo(move: number): void;
  /** Text that is equal only for positions with the same future. */
  position(): string;
}

/** Forgetting dead ends costs time but never changes the answer, so memory can be bounded. */
const MOST_REMEMBERED = 2_000_000;
const CHARACTERS_PER_STEP = 16;

/** Depth-first search that enters no position twice. */
export function solve(puzzle: Puzzle, budget: Budget): Answer {
  if (puzzle.isSolved()) return true;
  const visited = new Set<string>();
  const trail = [{ moves: puzzle.moves(), tried: 0 }];
  while (trail.length > 0) {
    const choice = trail[trail.length - 1];
    if (choice.tried === choice.moves.length) {
      trail.pop();
      const parent = trail.at(-1);
      if (parent) puzzle.undo(parent.moves[parent.tried - 1]);
      continue;
    }
    if (!budget.spend(1)) return undefined;
    const move = choice.moves[choice.tried++];
    if (!puzzle.play(move)) continue;
    if (puzzle.isSolved()) return true;
    const position = puzzle.position();
    budget.spend(position.length / CHARACTERS_PER_STEP);
    if (visited.has(position)) {
      puzzle.undo(move);
      continue;
    }
    if (visited.size === MOST_REMEMBERED) visited.clear();
    visited.add(position);
    trail.push({ moves: puzzle.moves(), tried: 0 });
  }
  return false;
}
