// A backtracking matcher with CPython's rules, for the patterns that a native RegExp cannot run exactly.
// Positions count UTF-16 units. Registers hold each group's start and end, the last group closed, then each loop's
// state.
import { anchorSource, lowerCode, setSource } from "./characters.mjs";

const OP = {
  accept: 0,
  character: 1,
  run: 2,
  giveBack: 3,
  takeMore: 4,
  choice: 5,
  mark: 6,
  anchor: 7,
  reference: 8,
  conditional: 9,
  look: 10,
  atomic: 11,
  enterLoop: 12,
  loop: 13,
  round: 14,
};

/** Every instruction has every field, which keeps the matcher's loop monomorphic. */
function instruction(op, next, { other = null, slot = 0, node = null, test = null } = {}) {
  return { op, next, other, slot, node, test };
}

/** A function from a position to the one after the character there, or -1 if that is not in the set. */
function characterTest(node) {
  const regexp = new RegExp(setSource(node), "uy");
  const known = new Int8Array(256);
  return (text, position) => {
    if (position >= text.length) return -1;
    const unit = text.charCodeAt(position);
    if (unit < 256 && known[unit]) return known[unit] > 0 ? position + 1 : -1;
    regexp.lastIndex = position;
    const found = regexp.test(text);
    if (unit < 256) known[unit] = found ? 1 : -1;
    return found ? regexp.lastIndex : -1;
  };
}

function stepBack(text, position) {
  return position - (position > 1 && text.codePointAt(position - 2) > 0xffff ? 2 : 1);
}

export function stepForward(text, position) {
  return position + (text.codePointAt(position) > 0xffff ? 2 : 1);
}

export class Backtracker {
  constructor(tree, groups) {
    this.lastGroupSlot = 2 * groups + 2;
    this.size = this.lastGroupSlot + 1;
    this.first = this.compile(tree, instruction(OP.accept, null, { slot: 1 }));
    this.registers = new Int32Array(this.size);
    // Triples: an instruction to resume with a position and a limit, or null with a register and its former value.
    this.stack = [];
    this.top = 0;
  }

  compile(node, next) {
    const apart = () => this.compile(node.body, instruction(OP.accept, null));
    switch (node.kind) {
      case "set":
        return instruction(OP.character, next, { test: characterTest(node) });
      case "anchor":
        return instruction(OP.anchor, next, { test: new RegExp(anchorSource(node), "uy") });
      case "sequence":
        return node.items.reduceRight((rest, item) => this.compile(item, rest), next);
      case "branch":
        return node.items
          .map((item) => this.compile(item, next))
          .reduceRight((other, first) => instruction(OP.choice, first, { other }));
      case "group": {
        const close = instruction(OP.mark, next, { slot: 2 * node.index + 1 });
        return instruction(OP.mark, this.compile(node.body, close), { slot: 2 * node.index });
      }
      case "reference":
        return instruction(OP.reference, next, { slot: 2 * node.index, node });
      case "conditional": {
        const [yes, no] = node.items.map((item) => this.compile(item, next));
        return instruction(OP.conditional, yes, { other: no, slot: 2 * node.index });
      }
      case "look":
        return instruction(OP.look, next, { other: apart(), node });
      case "atomic":
        return instruction(OP.atomic, next, { other: apart() });
      default:
        return this.compileRepeat(node, next);
    }
  }

  compileRepeat(node, next) {
    if (node.body.kind === "set") {
      const test = characterTest(node.body);
      const other = instruction(node.mode === "lazy" ? OP.takeMore : OP.giveBack, next, { test });
      return instruction(OP.run, next, { other, node, test });
    }
    if (node.mode === "possessive") {
      const body = { ...node, mode: "greedy", body: { kind: "atomic", body: node.body } };
      return this.compile({ kind: "atomic", body }, next);
    }
    const slot = this.size; // The count of rounds, then where the last optional round began.
    this.size += 2;
    const loop = instruction(OP.loop, next, { slot, node });
    loop.other = instruction(OP.round, this.compile(node.body, loop), { slot });
    return instruction(OP.enterLoop, loop, { slot });
  }

  push(step, first, second) {
    this.stack[this.top++] = step;
    this.stack[this.top++] = first;
    this.stack[this.top++] = second;
  }

  store(slot, value) {
    this.push(null, slot, this.registers[slot]);
    this.registers[slot] = value;
  }

  isSet(slot) {
    return this.registers[slot] >= 0 && this.registers[slot + 1] >= this.registers[slot];
  }

  /** The registers after a match at `start` that ends no earlier than `leastEnd`, or null. */
  match(text, start, leastEnd) {
    this.registers.fill(-1);
    this.top = 0;
    const end = this.execute(this.first, text, start, leastEnd);
    if (end < 0) return null;
    const registers = this.registers.slice(0, this.lastGroupSlot + 1);
    [registers[0], registers[1]] = [start, end];
    return registers;
  }

  /** Matches a part that is never backtracked into: its choices are dropped, its undo records kept. */
  executeApart(step, text, position) {
    const { stack, top: base } = this;
    const end = this.execute(step, text, position, 0);
    const { top } = this;
    this.top = base;
    for (let i = base; i < top; i += 3) if (stack[i] === null) this.push(null, stack[i + 1], stack[i + 2]);
    return end;
  }

  afterReference({ slot, node }, text, position) {
    if (!this.isSet(slot)) return -1;
    const captured = text.slice(this.registers[slot], this.registers[slot + 1]);
    if (!node.folding) return text.startsWith(captured, position) ? position + captured.length : -1;
    for (const character of captured) {
      if (position >= text.length) return -1;
      if (lowerCode(character.codePointAt(0), node.folding) !== lowerCode(text.codePointAt(position), node.folding))
        return -1;
      position = stepForward(text, position);
    }
    return position;
  }

  afterRun({ node: { min, max, mode }, other, test }, text, position) {
    let count = 0;
    for (; count < min; count++) if ((position = test(text, position)) < 0) return -1;
    if (mode === "lazy") {
      if (max > min) this.push(other, position, max - min);
      return position;
    }
    const least = position;
    for (let after; count < max && (after = test(text, position)) >= 0; count++) position = after;
    if (mode === "greedy" && position > least) this.push(other, position, least);
    return position;
  }

  looksRight({ node, other }, text, position) {
    for (let i = 0; i < node.behind && position >= 0; i++) position = stepBack(text, position);
    const found = position >= 0 && this.executeApart(other, text, position) >= 0;
    return found !== node.negated;
  }

  afterLoop({ slot, node, next, other: round }, position) {
    const count = this.registers[slot] + 1;
    this.store(slot, count);
    if (count < node.min) return round.next;
    if (count >= node.max || this.registers[slot + 1] === position) return next;
    this.push(node.mode === "lazy" ? round : next, position, 0);
    return node.mode === "lazy" ? next : round;
  }

  execute(step, text, position, leastEnd) {
    const { stack, registers, top: base } = this;
    let limit = 0;
    for (;;) {
      let { next } = step;
      switch (step.op) {
        case OP.accept:
          if (position >= leastEnd) return position;
          position = -1;
          break;
        case OP.character:
          position = step.test(text, position);
          break;
        case OP.run:
          position = this.afterRun(step, text, position);
          break;
        case OP.giveBack:
          position = stepBack(text, position);
          if (position > limit) this.push(step, position, limit);
          break;
        case OP.takeMore:
          position = step.test(text, position);
          if (position >= 0 && limit > 1) this.push(step, position, limit - 1);
          break;
        case OP.choice:
          this.push(step.other, position, 0);
          break;
        case OP.mark:
          this.store(step.slot, position);
          if (step.slot & 1) this.store(this.lastGroupSlot, step.slot >> 1);
          break;
        case OP.anchor:
          step.test.lastIndex = position;
          if (!step.test.test(text)) position = -1;
          break;
        case OP.reference:
          position = this.afterReference(step, text, position);
          break;
        case OP.conditional:
          if (!this.isSet(step.slot)) next = step.other;
          break;
        case OP.look:
          if (!this.looksRight(step, text, position)) position = -1;
          break;
        case OP.atomic:
          position = this.executeApart(step.other, text, position);
          break;
        case OP.enterLoop:
          this.store(step.slot, -1);
          this.store(step.slot + 1, -1);
          break;
        case OP.loop:
          next = this.afterLoop(step, position);
          break;
        case OP.round:
          this.store(step.slot + 1, position);
      }
      step = next;
      while (position < 0) {
        if (this.top === base) return -1;
        const top = (this.top -= 3);
        step = stack[top];
        limit = stack[top + 2];
        if (step === null) registers[stack[top + 1]] = limit;
        else position = stack[top + 1];
      }
    }
  }
}
