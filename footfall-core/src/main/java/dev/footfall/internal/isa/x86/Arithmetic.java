package dev.footfall.internal.isa.x86;

import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Addition, subtraction, comparison and logic on general registers and memory. */
final class Arithmetic {
  private static final Operand ZERO = Operand.immediate(0);
  private static final Operand ONE = Operand.immediate(1);
  private static final int ALL_BUT_CARRY = Flags.STATUS & ~Flags.CARRY;

  private Arithmetic() {}

  static @Nullable Action compile(Decoded decoded) {
    if (decoded.operandCount() == 0) {
      return null;
    }
    Operand to = decoded.target();
    Operand from = decoded.operand(decoded.operandCount() - 1);
    // Subtracting a register from itself gives the same whatever it holds.
    Operand minuend = to.isSameRegister(from) ? ZERO : to;
    Operand subtrahend = to.isSameRegister(from) ? ZERO : from;
    int size = to.size();
    return switch (decoded.name()) {
      case "add" -> add(to, from, false, Flags.STATUS);
      case "adc" -> add(to, from, true, Flags.STATUS);
      case "inc" -> add(to, ONE, false, ALL_BUT_CARRY);
      case "sub" -> subtract(to, minuend, subtrahend, false, Flags.STATUS);
      case "sbb" -> subtract(to, minuend, subtrahend, true, Flags.STATUS);
      case "dec" -> subtract(to, to, ONE, false, ALL_BUT_CARRY);
      case "neg" -> subtract(to, ZERO, to, false, Flags.STATUS);
      case "cmp" -> cpu -> compare(cpu, cpu.read(to), cpu.read(from), size);
      case "and" -> logic(to, to, from, (a, b) -> a & b);
      case "or" -> logic(to, to, from, (a, b) -> a | b);
      case "xor" -> logic(to, minuend, subtrahend, (a, b) -> a ^ b);
      case "andn" -> logic(to, decoded.left(), from, (a, b) -> ~a & b);
      case "test" ->
          cpu -> cpu.setFlags(Flags.STATUS, Flags.ofResult(cpu.read(to) & cpu.read(from), size));
      case "not" -> cpu -> cpu.write(to, ~cpu.read(to));
      case "adcx" -> addThrough(Flags.CARRY, to, from);
      case "adox" -> addThrough(Flags.OVERFLOW, to, from);
      case "xadd" -> exchangeAndAdd(to, from);
      case "cmpxchg" -> compareAndExchange(to, from);
      case "cmpxchg8b", "cmpxchg16b" -> compareAndExchangePair(to);
      default -> Products.compile(decoded);
    };
  }

  static void compare(Cpu cpu, long a, long b, int size) {
    cpu.setFlags(Flags.STATUS, Flags.ofDifference(a, b, a - b, size));
  }

  private static Action add(Operand to, Operand from, boolean withCarry, int flags) {
    return cpu -> {
      long a = cpu.read(to);
      long b = cpu.read(from);
      long sum = a + b + (withCarry && cpu.flag(Flags.CARRY) ? 1 : 0);
      cpu.write(to, sum);
      cpu.setFlags(flags, Flags.ofSum(a, b, sum, to.size()));
    };
  }

  private static Action subtract(
      Operand to, Operand minuend, Operand subtrahend, boolean withBorrow, int flags) {
    return cpu -> {
      long a = cpu.read(minuend);
      long b = cpu.read(subtrahend);
      long difference = a - b - (withBorrow && cpu.flag(Flags.CARRY) ? 1 : 0);
      cpu.write(to, difference);
      cpu.setFlags(flags, Flags.ofDifference(a, b, difference, to.size()));
    };
  }

  private static Action logic(Operand to, Operand left, Operand right, LongBinaryOperator rule) {
    return cpu -> {
      long result = rule.applyAsLong(cpu.read(left), cpu.read(right));
      cpu.write(to, result);
      cpu.setFlags(Flags.STATUS, Flags.ofResult(result, to.size()));
    };
  }

  private static Action addThrough(int flag, Operand to, Operand from) {
    return cpu -> {
      long a = cpu.read(to);
      long b = cpu.read(from);
      long sum = a + b + (cpu.flag(flag) ? 1 : 0);
      cpu.write(to, sum);
      cpu.setFlags(flag, Flags.when((Flags.ofSum(a, b, sum, to.size()) & Flags.CARRY) != 0, flag));
    };
  }

  private static Action exchangeAndAdd(Operand to, Operand from) {
    return cpu -> {
      long a = cpu.read(to);
      long b = cpu.read(from);
      cpu.write(to, a + b);
      if (!to.isSameRegister(from)) {
        cpu.write(from, a);
      }
      cpu.setFlags(Flags.STATUS, Flags.ofSum(a, b, a + b, to.size()));
    };
  }

  private static Action compareAndExchange(Operand to, Operand from) {
    int size = to.size();
    return cpu -> {
      long expected = cpu.general(Cpu.RAX, size);
      long found = cpu.read(to);
      long offered = cpu.read(from);
      compare(cpu, expected, found, size);
      if (expected == found || cpu.inDoubt) {
        cpu.write(to, offered);
      }
      if (expected != found || cpu.inDoubt) {
        cpu.setGeneral(Cpu.RAX, size, found);
      }
    };
  }

  private static Action compareAndExchangePair(Operand pair) {
    int half = pair.size() / 2;
    return cpu -> {
      long address = pair.address().resolve(cpu);
      long low = cpu.load(address, half);
      long high = cpu.load(address + half, half);
      long newLow = cpu.general(Cpu.RBX, half);
      long newHigh = cpu.general(Cpu.RCX, half);
      boolean equal = low == cpu.general(Cpu.RAX, half) && high == cpu.general(Cpu.RDX, half);
      cpu.setFlags(Flags.ZERO, Flags.when(equal, Flags.ZERO));
      if (equal || cpu.inDoubt) {
        cpu.store(address, half, newLow);
        cpu.store(address + half, half, newHigh);
      }
      if (!equal || cpu.inDoubt) {
        cpu.setGeneral(Cpu.RAX, half, low);
        cpu.setGeneral(Cpu.RDX, half, high);
      }
    };
  }
}
