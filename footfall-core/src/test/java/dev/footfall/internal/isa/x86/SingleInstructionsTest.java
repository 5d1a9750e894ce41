package dev.footfall.internal.isa.x86;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.linux.ProcessMemory;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs random instructions on random state, in the interpreter and on the processor. */
class SingleInstructionsTest {
  private static final int CASES =
      Integer.parseInt(System.getenv().getOrDefault("FOOTFALL_STEPS", "30000")) / 2;
  private static final long CODE = 0x1000_0000;
  private static final long DATA = CODE + 0x1800;
  private static final int DATA_WORDS = 32;
  private static final int SIGFPE = 8;
  private static final int[] MXCSR_VALUES = {0x1fa0, 0x1fa0, 0x1fa0, 0x1f80, 0x9fe0, 0x3fa0};

  private final Interpreter interpreter = new Interpreter();
  private final CodeCache code = new CodeCache();
  private final Differences differences = new Differences();
  private final Map<String, String> failures = new TreeMap<>();
  private int certain;

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void whatIsClaimedOfResultsAndFlagsIsTrue(long seed) throws IOException {
    assumeTrue(Host.architecture() == Host.Architecture.X86_64);
    Path file = Files.createTempFile("sandbox", null);
    Run.output(
        file.getParent(), Tools.require("gcc"), Project.fixture("branches/sandbox.c"), "-o", file);
    try (SteppedProgram program = new SteppedProgram(file);
        ProcessMemory memory = ProcessMemory.openWritable(program.pid())) {
      SavedState clean = new SavedState(program.general(), program.extended());
      Random random = new Random(seed);
      for (int i = 0; i < CASES; i++) {
        check(program, memory, clean, random);
      }
    } finally {
      Files.delete(file);
    }
    assertThat(failures.values()).isEmpty();
    assertThat(certain).as("instructions with known results").isGreaterThan(CASES / 3);
  }

  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record SavedState(long[] general, long[] extended) {}

  private void check(
      SteppedProgram program, ProcessMemory memory, SavedState clean, Random random) {
    RandomInstruction instruction = RandomInstruction.at(CODE, random);
    Decoded decoded = new Decoded(instruction.decoded());
    long[] general = randomGeneral(clean.general, decoded, random);
    assumeTrue(program.setRegisters(general, randomVectors(clean.extended, random)));
    ByteSink data = new ByteSink();
    for (int i = 0; i < DATA_WORDS; i++) {
      data.u64(RandomInstruction.value(random));
    }
    memory.write(DATA - data.size() / 2, data.toArray());
    memory.write(CODE, instruction.bytes());

    Cpu cpu = interpreter.cpu();
    interpreter.begin(program.registers(), program, code);
    if (random.nextInt(4) == 0) {
      corruptAndForgetSomething(cpu, random);
    }
    try {
      interpreter.step(code);
    } catch (Halt halt) {
      return;
    }
    certain += cpu.inDoubt ? 0 : 1;
    List<String> wrong = runOnProcessor(program, cpu, instruction.decoded().isStringInstruction());
    if (!wrong.isEmpty()) {
      String bytes = HexFormat.of().formatHex(instruction.bytes());
      failures.putIfAbsent(decoded.name(), instruction.decoded() + " (" + bytes + "): " + wrong);
    }
  }

  private List<String> runOnProcessor(SteppedProgram program, Cpu cpu, boolean repeats) {
    boolean wasInDoubt = cpu.inDoubt;
    int signal;
    do {
      signal = program.step();
    } while (signal == SteppedProgram.SIGTRAP
        && repeats
        && program.general()[SavedRegisters.RIP] == CODE);
    if (signal != SteppedProgram.SIGTRAP) {
      // Faults of alignment and instructions that this processor lacks are not modelled.
      return signal == SIGFPE && !wasInDoubt ? List.of("a division faults") : List.of();
    }
    List<String> wrong = new ArrayList<>(differences.inRegisters(cpu, program.registers()));
    wrong.addAll(differences.inMemory(cpu, program));
    return wrong;
  }

  /** Whatever depends on these must come out unknown. */
  private static void corruptAndForgetSomething(Cpu cpu, Random random) {
    for (int i = 0; i < 3; i++) {
      int register = random.nextInt(Cpu.GENERAL_COUNT);
      cpu.unknownGenerals[register] |= random.nextBoolean() ? -1 : -1 << Byte.SIZE;
      cpu.generals[register] ^= random.nextLong() & cpu.unknownGenerals[register];
      int vector = random.nextInt(Cpu.GENERAL_COUNT);
      int lane = random.nextInt(4);
      cpu.vectors.values[vector].words[lane] = random.nextLong();
      cpu.vectors.unknown[vector] |= 0xffL << (lane * Long.BYTES);
    }
    cpu.unknownFlags = random.nextInt() & Flags.STATUS;
    cpu.flags ^= cpu.unknownFlags;
    cpu.memory.store(DATA + random.nextInt(32), Bits.BYTE, random.nextLong(), true);
  }

  private static long[] randomGeneral(long[] clean, Decoded decoded, Random random) {
    long[] general = clean.clone();
    for (int slot : SavedRegisters.GENERAL_SLOTS) {
      general[slot] = RandomInstruction.value(random);
    }
    general[SavedRegisters.RIP] = CODE;
    general[SavedRegisters.FLAGS] = random.nextInt() & (Flags.STATUS | Flags.DIRECTION);
    general[SavedRegisters.SYSTEM_CALL_NUMBER] = -1;
    set(general, Cpu.RSP, DATA);
    if (decoded.instruction().isStringInstruction()) {
      set(general, Cpu.RSI, DATA + random.nextInt(20));
      set(general, Cpu.RDI, DATA + random.nextInt(20));
      set(general, Cpu.RCX, random.nextInt(20));
    }
    for (int i = 0; i < decoded.operandCount(); i++) {
      Address address = decoded.operand(i).address();
      set(general, address.index(), 0);
      set(
          general,
          address.base(),
          DATA - address.displacement() - (random.nextInt(4) == 0 ? 3 : 0));
    }
    return general;
  }

  private static void set(long[] general, int register, long value) {
    if (register != Address.ABSENT) {
      general[SavedRegisters.GENERAL_SLOTS[register]] = value;
    }
  }

  private static long[] randomVectors(long[] clean, Random random) {
    long[] extended = clean.clone();
    for (int word = 0; word < 32; word++) {
      boolean repeats = word >= 2 && random.nextInt(4) == 0;
      long value =
          repeats ? extended[SavedRegisters.XMM + word % 2] : RandomInstruction.value(random);
      extended[SavedRegisters.XMM + word] = value;
      extended[SavedRegisters.YMM_UPPER + word] = RandomInstruction.value(random);
    }
    extended[SavedRegisters.MXCSR] &= -1L << Integer.SIZE;
    extended[SavedRegisters.MXCSR] |= MXCSR_VALUES[random.nextInt(MXCSR_VALUES.length)];
    extended[SavedRegisters.COMPONENTS_IN_USE] |= 0b111;
    return extended;
  }
}
