// Seeded choices.

export class Random {
  constructor(seed) {
    this.state = Math.imul(seed, 0x2c1b3c6d);
  }

  /** 32 bits: a counter, scrambled. */
  next() {
    let x = this.state = this.state + 0x9e3779b9 | 0;
    x = Math.imul(x ^ x >>> 16, 0x85ebca6b);
    x = Math.imul(x ^ x >>> 13, 0xc2b2ae35);
    return (x ^ x >>> 16) >>> 0;
  }

  bits(count) {
    return BigInt.asUintN(count, BigInt(this.next()) << 32n | BigInt(this.next()));
  }

  below(end) {
    return this.next() % end;
  }

  between(least, most) {
    return least + this.below(most - least + 1);
  }

  /** Like below(), but mostly small. */
  skewed(end) {
    return Math.floor(end * (this.next() / 2 ** 32) ** 3);
  }

  chance(probability) {
    return this.next() < probability * 2 ** 32;
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  /** Calls one of the functions. */
  either(...choices) {
    return this.pick(choices)();
  }

  shuffled(items) {
    const result = [...items];
    for (let i = result.length - 1; i > 0; i--) {
      const j = this.below(i + 1);
      [result[i], result[j]] = [result[j], result[i]];
    }
    return result;
  }

  /**
   * Makes a list to pick() from, out of [weight, item] pairs. Each list drops some items and
   * favours others, since many faults show only where one thing is common or another is absent.
   */
  biased(weighted) {
    const items = weighted.flatMap(([weight, item]) =>
      Array(weight * this.pick([0, 1, 1, 1, 2, 5])).fill(item));
    return [weighted[0][1], ...items];
  }
}

export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
