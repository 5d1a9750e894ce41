package dev.footfall.internal.isa.x86;

import org.jspecify.annotations.Nullable;

/** Comparisons of lanes, and the ways their outcome reaches masks, flags and blends. */
final class VectorTests {
  /** Whether a pair of zero-extended lanes passes. */
  @FunctionalInterface
  interface Test {
    boolean passes(Cpu cpu, long left, long right);
  }

  private static final int EQUAL = 0;
  private static final int LESS = 1;
  private static final int LESS_OR_EQUAL = 2;
  private static final int NEGATED = 4;
  private static final int GREATER = LESS_OR_EQUAL | NEGATED;
  private static final Operand XMM0 =
      new Operand(Operand.Kind.VECTOR, Lanes.XMM, 0, 0, Address.NONE);

  private VectorTests() {}

  static @Nullable Action compile(Decoded decoded) {
    return switch (decoded.name()) {
      case "pmovmskb", "pmovb2m" -> signBits(decoded, Bits.BYTE);
      case "pmovw2m" -> signBits(decoded, Bits.WORD);
      case "movmskps", "pmovd2m" -> signBits(decoded, Bits.DWORD);
      case "movmskpd", "pmovq2m" -> signBits(decoded, Bits.QWORD);
      case "ptest" -> test(decoded, -1);
      case "testps" -> test(decoded, Long.MIN_VALUE | Long.MIN_VALUE >>> Integer.SIZE);
      case "testpd" -> test(decoded, Long.MIN_VALUE);
      case "pblendvb" -> blendBySign(decoded, Bits.BYTE);
      case "blendvps" -> blendBySign(decoded, Bits.DWORD);
      case "blendvpd" -> blendBySign(decoded, Bits.QWORD);
      default -> decoded.suffixSize() == 0 ? null : byStem(decoded, decoded.suffixSize());
    };
  }

  private static @Nullable Action byStem(Decoded decoded, int size) {
    return switch (decoded.stem(1)) {
      case "pcmpeq" ->
          decoded.target().isVector() && decoded.left().isSameRegister(decoded.right())
              ? Lanewise.constant(decoded, size, -1)
              : compare(decoded, size, ordering(EQUAL, size, true));
      case "pcmpgt" -> compare(decoded, size, ordering(GREATER, size, true));
      case "pcmp" -> compare(decoded, size, ordering(decoded.immediate(), size, true));
      case "pcmpu" -> compare(decoded, size, ordering(decoded.immediate(), size, false));
      case "ptestm" -> compare(decoded, size, (_, a, b) -> (a & b) != 0);
      case "ptestnm" -> compare(decoded, size, (_, a, b) -> (a & b) == 0);
      case "pmovm2" ->
          Lanewise.unary(decoded, size, (mask, _, i) -> Bits.allIf(Bits.isSet(mask.words[0], i)));
      default -> null;
    };
  }

  /** Gives all ones or zero in each lane of a vector, or a bit for each lane in a mask register. */
  static Action compare(Decoded decoded, int size, Test test) {
    int count = decoded.left().size() / size;
    return cpu -> {
      VectorUnit unit = cpu.vectors;
      long selected = unit.selected(decoded);
      Lanes left = unit.read(decoded, decoded.left(), unit.left);
      Lanes right = unit.read(decoded, decoded.right(), unit.right, selected, size);
      long passed = 0;
      for (int lane = 0; lane < count; lane++) {
        long outcome = Bits.allIf(test.passes(cpu, left.get(lane, size), right.get(lane, size)));
        unit.result.set(lane, size, outcome);
        passed |= outcome & 1L << lane;
      }
      if (decoded.target().isVector()) {
        unit.write(decoded, unit.result, size);
      } else {
        cpu.write(decoded.target(), passed & selected);
      }
    };
  }

  private static Test ordering(int predicate, int size, boolean signed) {
    boolean negated = (predicate & NEGATED) != 0;
    return (_, a, b) -> {
      int order =
          signed
              ? Long.compare(Bits.signed(a, size), Bits.signed(b, size))
              : Long.compareUnsigned(a, b);
      return negated
          != switch (predicate % NEGATED) {
            case EQUAL -> order == 0;
            case LESS -> order < 0;
            case LESS_OR_EQUAL -> order <= 0;
            default -> false;
          };
    };
  }

  private static Action signBits(Decoded decoded, int size) {
    return cpu -> {
      Lanes from = cpu.vectors.read(decoded, decoded.right(), cpu.vectors.right);
      long signs = 0;
      for (int lane = 0; lane < decoded.right().size() / size; lane++) {
        signs |= (from.signed(lane, size) < 0 ? 1L : 0) << lane;
      }
      cpu.write(decoded.target(), signs);
    };
  }

  private static Action test(Decoded decoded, long testedBits) {
    return cpu -> {
      long[] a = cpu.vectors.read(decoded, decoded.left(), cpu.vectors.left).words;
      long[] b = cpu.vectors.read(decoded, decoded.right(), cpu.vectors.right).words;
      long both = 0;
      long rightOnly = 0;
      for (int i = 0; i < decoded.left().size() / Long.BYTES; i++) {
        both |= a[i] & b[i];
        rightOnly |= ~a[i] & b[i];
      }
      Masks.setTestFlags(cpu, (both & testedBits) == 0, (rightOnly & testedBits) == 0);
    };
  }

  private static Action blendBySign(Decoded decoded, int size) {
    int first = decoded.isLegacy() ? 0 : 1;
    Operand chooser = decoded.isLegacy() ? XMM0 : decoded.right();
    return cpu -> {
      VectorUnit unit = cpu.vectors;
      Lanes left = unit.read(decoded, decoded.operand(first), unit.left);
      Lanes right = unit.read(decoded, decoded.operand(first + 1), unit.right);
      Lanes signs = unit.read(decoded, chooser, unit.third);
      for (int lane = 0; lane < decoded.target().size() / size; lane++) {
        unit.result.set(lane, size, (signs.signed(lane, size) < 0 ? right : left).get(lane, size));
      }
      unit.write(decoded, unit.result, size);
    };
  }
}
