package dev.footfall.internal.isa.x86;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code FOOTFALL_STEPS} sets how many instructions of each program the processor checks. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class RealProgramsTest {
  private static final int STEPS =
      Integer.parseInt(System.getenv().getOrDefault("FOOTFALL_STEPS", "20000"));
  private static final int BURST_STEPS = 5000;

  @TempDir Path directory;

  private final Interpreter interpreter = new Interpreter();
  private final CodeCache code = new CodeCache();
  private final Differences differences = new Differences();

  @Test
  void followsSqliteAsTheProcessorDoes() {
    Path library = Tools.installed("/usr/lib/x86_64-linux-gnu/libsqlite3.so.0");
    Path program = compile("gcc", "sqlite/sqlbench.c", "-I", Tools.installed("sqlite"), library);
    compareWithProcessor(program, 20, 1, 1_000_000);
  }

  @Test
  void followsZlibAsTheProcessorDoes() {
    Tools.requireHeader("zlib.h");
    compareWithProcessor(compile("gcc", "branches/squeeze.c", "-lz"));
  }

  @Test
  void followsCppAsTheProcessorDoes() {
    compareWithProcessor(compile("g++", "branches/containers.cpp", "-O3", "-march=native"));
  }

  @Test
  void followsX87RemaindersAsTheProcessorDoes() {
    compareWithProcessor(compile("gcc", "branches/remainders.c"));
  }

  @ParameterizedTest
  @CsvSource({
    "sse2, sse2, sse2_unaligned, sse2_unaligned",
    "avx2, avx2_movbe, avx_unaligned_erms, avx2_unaligned_erms",
    "evex, evex_movbe, evex_unaligned_erms, evex_unaligned_erms",
    "evex, evex_movbe, avx512_unaligned_erms, avx512_unaligned_erms"
  })
  void getsPlainCsAnswersFromGlibcsStringRoutines(
      String family, String compare, String move, String fill) {
    List<String> choice =
        List.of(
            "-DFAMILY=" + family,
            "-DCOMPARE=__memcmp_" + compare,
            "-DMOVE=__memmove_" + move,
            "-DFILL=__memset_" + fill);
    Path file = compile("gcc", "branches/string-routines.c", "-static", "-fno-builtin", choice);
    try (SteppedProgram program = new SteppedProgram(file)) {
      long[] general = program.general();
      general[SavedRegisters.RAX] = 1;
      general[SavedRegisters.FLAGS] &= ~Flags.ZERO;
      SavedRegisters released = new SavedRegisters(general, program.extended());

      Burst burst = interpreter.lookAhead(released, program, code, Integer.MAX_VALUE);

      assertThat(burst.ending()).isEqualTo(BurstEnd.SYSTEM_CALL);
      assertThat(burst.branchCount()).isGreaterThan(100_000);
      assertThat(interpreter.cpu().knows(Cpu.RDI, Bits.DWORD)).isTrue();
      assertThat(interpreter.cpu().general(Cpu.RDI, Bits.DWORD)).isZero();
    }
  }

  private Path compile(String compiler, String source, Object... flags) {
    Path program = directory.resolve("program");
    Run.output(
        directory,
        Tools.require(compiler),
        "-O2",
        Project.fixture(source),
        List.of(flags),
        "-o",
        program);
    return program;
  }

  private void compareWithProcessor(Object... command) {
    try (SteppedProgram program = new SteppedProgram(command)) {
      int bursts = 0;
      for (int steps = 0; steps < STEPS; bursts++) {
        steps += compareBurst(program);
      }
      assertThat(STEPS / bursts).as("instructions in a burst").isGreaterThan(BURST_STEPS / 4);
    }
  }

  /** The interpreter goes first, so that it copies each page before the processor changes it. */
  private int compareBurst(SteppedProgram program) {
    Cpu cpu = interpreter.cpu();
    interpreter.begin(program.registers(), program, code);
    for (int steps = 0; steps < BURST_STEPS; steps++) {
      long address = cpu.rip;
      try {
        interpreter.step(code);
      } catch (Halt halt) {
        assertThat(program.step()).isEqualTo(SteppedProgram.SIGTRAP);
        return steps;
      }
      SavedRegisters real;
      do {
        program.step();
        real = program.registers();
      } while (real.instructionPointer() == address); // a repeated string instruction
      assertThat(differences.inRegisters(cpu, real)).as("after %x", address).isEmpty();
    }
    assertThat(differences.inMemory(cpu, program)).isEmpty();
    return BURST_STEPS;
  }
}
