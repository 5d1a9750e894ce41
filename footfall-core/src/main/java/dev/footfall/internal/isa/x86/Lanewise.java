package dev.footfall.internal.isa.x86;

import java.util.function.LongBinaryOperator;

/** Builds the actions that fill a vector one lane at a time. */
final class Lanewise {
  /** Gives a lane of the result, from any lanes of the two sources. */
  @FunctionalInterface
  interface Rule {
    long lane(Lanes left, Lanes right, int lane);
  }

  private Lanewise() {}

  /** Each lane comes from the same lane of both sources, zero-extended. */
  static Action pairs(Decoded decoded, int size, LongBinaryOperator rule) {
    return cpu -> {
      VectorUnit unit = cpu.vectors;
      Lanes left = unit.read(decoded, decoded.left(), unit.left);
      Lanes right = unit.read(decoded, decoded.right(), unit.right, unit.selected(decoded), size);
      for (int lane = 0; lane < decoded.target().size() / size; lane++) {
        unit.result.set(lane, size, rule.applyAsLong(left.get(lane, size), right.get(lane, size)));
      }
      unit.write(decoded, unit.result, size);
    };
  }

  static Action binary(Decoded decoded, int size, Rule rule) {
    return of(decoded, decoded.left(), decoded.right(), size, rule);
  }

  /** For one source, which the rule gets as both. */
  static Action unary(Decoded decoded, int size, Rule rule) {
    return of(decoded, decoded.right(), decoded.right(), size, rule);
  }

  static Action of(Decoded decoded, Operand first, Operand second, int size, Rule rule) {
    return cpu -> {
      VectorUnit unit = cpu.vectors;
      Lanes left = unit.read(decoded, first, unit.left);
      Lanes right = unit.read(decoded, second, unit.right);
      for (int lane = 0; lane < decoded.target().size() / size; lane++) {
        unit.result.set(lane, size, rule.lane(left, right, lane));
      }
      unit.write(decoded, unit.result, size);
    };
  }

  /** For the idioms that clear or fill a register whatever it holds. */
  static Action constant(Decoded decoded, int size, long word) {
    Operand nothing = Operand.immediate(0);
    return of(decoded, nothing, nothing, size, (_, _, _) -> word);
  }
}
