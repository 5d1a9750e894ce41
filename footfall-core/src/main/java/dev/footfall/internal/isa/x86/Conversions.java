package dev.footfall.internal.isa.x86;

import static dev.footfall.internal.isa.x86.Bits.DWORD;
import static dev.footfall.internal.isa.x86.Bits.QWORD;

import com.github.icedland.iced.x86.RoundingControl;
import org.jspecify.annotations.Nullable;

/** Conversions between integers, floats and doubles. */
final class Conversions {
  /** Converts a lane of {@code from} bytes into one of {@code to} bytes. */
  @FunctionalInterface
  private interface Rule {
    long convert(Cpu cpu, long lane, int from, int to);
  }

  private Conversions() {}

  static @Nullable Action compile(Decoded decoded) {
    if (decoded.instruction().getRoundingControl() != RoundingControl.NONE) {
      return null;
    }
    int source = decoded.right().size();
    return switch (decoded.name()) {
      case "cvtsi2ss" -> scalar(decoded, source, DWORD, Conversions::fromInteger);
      case "cvtsi2sd" -> scalar(decoded, source, QWORD, Conversions::fromInteger);
      case "cvtss2sd" -> scalar(decoded, DWORD, QWORD, Conversions::resized);
      case "cvtsd2ss" -> scalar(decoded, QWORD, DWORD, Conversions::resized);
      case "cvtdq2ps" -> packed(decoded, DWORD, DWORD, Conversions::fromInteger);
      case "cvtdq2pd" -> packed(decoded, DWORD, QWORD, Conversions::fromInteger);
      case "cvtps2pd" -> packed(decoded, DWORD, QWORD, Conversions::resized);
      case "cvtpd2ps" -> packed(decoded, QWORD, DWORD, Conversions::resized);
      case "cvtps2dq" -> packed(decoded, DWORD, DWORD, Conversions::nearest);
      case "cvtpd2dq" -> packed(decoded, QWORD, DWORD, Conversions::nearest);
      case "cvttps2dq" -> packed(decoded, DWORD, DWORD, Conversions::truncated);
      case "cvttpd2dq" -> packed(decoded, QWORD, DWORD, Conversions::truncated);
      case "cvtss2si" -> toGeneral(decoded, DWORD, Conversions::nearest);
      case "cvtsd2si" -> toGeneral(decoded, QWORD, Conversions::nearest);
      case "cvttss2si" -> toGeneral(decoded, DWORD, Conversions::truncated);
      case "cvttsd2si" -> toGeneral(decoded, QWORD, Conversions::truncated);
      default -> null;
    };
  }

  private static Action scalar(Decoded decoded, int from, int to, Rule rule) {
    Operand source = decoded.right().sized(from);
    return cpu ->
        cpu.vectors.writeLane(
            decoded, decoded.left(), 0, to, rule.convert(cpu, cpu.read(source), from, to));
  }

  private static Action toGeneral(Decoded decoded, int from, Rule rule) {
    Operand source = decoded.right().sized(from);
    Operand target = decoded.target();
    return cpu -> cpu.write(target, rule.convert(cpu, cpu.read(source), from, target.size()));
  }

  /** Lanes of the target that no source lane reaches are cleared. */
  private static @Nullable Action packed(Decoded decoded, int from, int to, Rule rule) {
    if (from > to && (decoded.mask() != 0 || decoded.instruction().getBroadcast())) {
      return null;
    }
    int lanes = decoded.target().size() / to;
    int converted = from > to ? decoded.right().size() / from : lanes;
    return cpu -> {
      VectorUnit unit = cpu.vectors;
      Lanes source = unit.read(decoded, decoded.right(), unit.right);
      for (int i = 0; i < lanes; i++) {
        unit.result.set(
            i, to, i < converted ? rule.convert(cpu, source.get(i, from), from, to) : 0);
      }
      unit.write(decoded, unit.result, to);
    };
  }

  private static long fromInteger(Cpu cpu, long lane, int from, int to) {
    long integer = Bits.signed(lane, from);
    // Going through a double would round twice.
    return cpu.floats.output(to == DWORD ? (double) (float) integer : (double) integer, to);
  }

  private static long resized(Cpu cpu, long lane, int from, int to) {
    double value = cpu.floats.input(lane, from);
    cpu.doubtIf(Double.isNaN(value));
    return cpu.floats.output(value, to);
  }

  private static long nearest(Cpu cpu, long lane, int from, int to) {
    cpu.floats.noteRounding();
    return toInteger(cpu, Math.rint(cpu.floats.input(lane, from)), to);
  }

  private static long truncated(Cpu cpu, long lane, int from, int to) {
    cpu.floats.noteInexact();
    return toInteger(cpu, cpu.floats.input(lane, from), to);
  }

  /** Whatever does not fit becomes the smallest integer. */
  private static long toInteger(Cpu cpu, double value, int size) {
    int signBit = size * Byte.SIZE - 1;
    if (Math.abs(value) < Math.scalb(1.0, signBit)) {
      return (long) value;
    }
    cpu.floats.forgetExceptions();
    return 1L << signBit;
  }
}
