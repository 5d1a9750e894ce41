package dev.footfall.inspect;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.footfall.FootfallException;
import dev.footfall.inspect.BasicBlock.Exit;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CodeInspectorTest {
  private static final long BASE = 0x1000;

  @Test
  void aRecursiveFunctionOfThisProcessHasItsBlocksAndBothCalls(@TempDir Path directory)
      throws Throwable {
    Run.output(
        directory,
        Tools.require("gcc"),
        "-O0",
        "-shared",
        "-fPIC",
        "-Wl,-Bsymbolic",
        Project.fixture("inspect/branches.c"),
        "-o",
        "lib.so");
    long size =
        Run.output(directory, Tools.require("nm"), "-S", "lib.so")
            .lines()
            .filter(line -> line.endsWith(" fib"))
            .mapToLong(line -> Long.parseLong(line.split(" ", -1)[1], 16))
            .sum();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment fib =
          SymbolLookup.libraryLookup(directory.resolve("lib.so"), arena).findOrThrow("fib");
      assertThat(
              (int)
                  Linker.nativeLinker()
                      .downcallHandle(fib, FunctionDescriptor.of(JAVA_INT, JAVA_INT))
                      .invokeExact(10))
          .isEqualTo(55);
      try (CodeInspector region = CodeInspector.ofOwnMemory(fib.address(), size)) {
        Disassembly code = region.disassemble(region.register("fibonacci", fib.address(), size));

        assertThat(code.blocks())
            .map(BasicBlock::exit)
            .containsExactly(Exit.BRANCH, Exit.JUMP, Exit.FALL_THROUGH, Exit.RETURN);
        assertThat(code.edges()).hasSize(4);
        assertThat(code.calls())
            .hasSize(2)
            .allMatch(call ->
                call.target().equals(OptionalLong.of(fib.address()))
                    && call.name().equals(Optional.of("fibonacci")));
        assertThat(code.instructions().stream().mapToLong(Instruction::size).sum()).isEqualTo(size);
        assertThat(region.functions()).map(CodeFunction::name).containsExactly("fibonacci");
      }
      assertThat(Disassembly.ofNativeFunction("fib").function().address()).isEqualTo(fib.address());
    }
  }

  @Test
  void aFunctionWithSeveralImplementationsIsTheOneThatCallsReach() {
    assertThat(Disassembly.ofNativeFunction("strlen").function().address())
        .isEqualTo(Linker.nativeLinker().defaultLookup().findOrThrow("strlen").address());
  }

  @Test
  void aMethodOfThisJvmIsFoundAtTierFourWithItsInlinedCallee() throws NoSuchMethodException {
    Instant deadline = Instant.now().plus(Duration.ofMinutes(2));
    try (CodeInspector jvm = CodeInspector.ofOwnProcess()) {
      do {
        for (int i = 0; i < 200_000; i++) {
          if (hot(new int[] {i, 3}) <= 0) {
            throw new AssertionError();
          }
        }
      } while (jvm.functions().stream().noneMatch(CodeInspectorTest::isHotAtTierFour)
          && Instant.now().isBefore(deadline));
    }

    Disassembly code =
        Disassembly.ofJavaMethod(CodeInspectorTest.class.getDeclaredMethod("hot", int[].class));

    assertThat(code.function().tier()).hasValue(4);
    assertThat(code.warnings()).isEmpty();
    assertThat(code.instructions())
        .map(instruction -> instruction.scopes().stream().map(Scope::function).toList())
        .contains(List.of(getClass().getName() + ".quotient", getClass().getName() + ".hot"));
    assertThat(code.toText())
        .contains("idiv", "CodeInspectorTest.java:", "<UncommonTrapBlob>  ; does not return");
    assertThat(Disassembly.ofJavaMethod(getClass(), "hot").function()).isEqualTo(code.function());
  }

  private static boolean isHotAtTierFour(CodeFunction function) {
    return function.name().endsWith("CodeInspectorTest.hot")
        && function.tier().equals(OptionalInt.of(4))
        && function.isLive();
  }

  private static int hot(int[] pair) {
    return quotient(pair) + 1;
  }

  private static int quotient(int[] pair) {
    return pair[0] / pair[1];
  }

  @Test
  void dataInCodeIsSkippedAndRegisteredCalleesAreNamed() {
    // call helper; jmp over three bytes; ret. helper: ret.
    try (CodeInspector bytes = x86("e806000000" + "eb03" + "0fff06" + "c3" + "c3")) {
      bytes.register("outer", BASE, 11);
      bytes.register("helper", BASE + 11, 1);
      Disassembly outer = bytes.disassemble(bytes.find("out*").getFirst(), Syntax.ATT);

      assertThat(outer.instructions())
          .map(Instruction::text)
          .containsExactly("call 0x100b <helper>", "jmp 0x100a <B1>", "ret");
      assertThat(outer.toText()).contains("3 bytes not reached: 0f ff 06");
      assertThatThrownBy(() -> bytes.register("far", BASE + 11, 2)).hasMessageContaining("outside");
      assertThatThrownBy(() -> bytes.disassemble("hepler"))
          .hasMessageContaining("nearest names are helper");
    }
  }

  @Test
  void anErratumVeneerIsPartOfItsFunction() {
    // b veneer; ret. veneer: ldr x0, [x0]; b back.
    byte[] code = HexFormat.of().parseHex("02000014" + "c0035fd6" + "000040f9" + "feffff17");
    try (CodeInspector bytes = CodeInspector.ofBytes(InstructionSet.AARCH64, BASE, code)) {
      assertThat(bytes.disassemble(bytes.register("f", BASE, 8)).blocks())
          .map(BasicBlock::exit)
          .containsExactly(Exit.JUMP, Exit.RETURN, Exit.JUMP);
    }
  }

  @Test
  void whatCannotBeDecodedIsMarked() {
    try (CodeInspector bytes = x86("90" + "d51889c0" + "c3")) {
      Disassembly code = bytes.disassemble(bytes.register("f", BASE, 6));

      assertThat(code.blocks()).map(BasicBlock::exit).containsExactly(Exit.UNDECODABLE);
      assertThat(code.warnings()).singleElement().asString().contains("APX", "0x1001");
      assertThat(code.isComplete()).isFalse();
    }
  }

  @Property(seed = "4", tries = 1500)
  void anyBytesGiveAGraphWhoseEdgesAndLoopsLeadToItsBlocks(
      @ForAll InstructionSet set, @ForAll @Size(min = 1, max = 300) byte[] code) {
    try (CodeInspector bytes = CodeInspector.ofBytes(set, BASE, code)) {
      Disassembly graph = bytes.disassemble(bytes.register("f", BASE, code.length));

      List<Long> blocks = graph.blocks().stream().map(BasicBlock::address).toList();
      assertThat(blocks).startsWith(BASE).doesNotHaveDuplicates();
      assertThat(graph.edges()).allMatch(edge -> blocks.contains(edge.to()));
      assertThat(graph.loops())
          .allMatch(
              loop -> blocks.containsAll(loop.blocks()) && loop.blocks().contains(loop.header()));
      assertThat(graph.toText()).contains("B0:");
    }
  }

  @Test
  void anUnmappedAddressIsAnError() {
    assertThatThrownBy(() -> CodeInspector.ofOwnMemory(16, 64))
        .isInstanceOf(FootfallException.class)
        .hasMessageContaining("mapped at 0x10");
    try (CodeInspector process = CodeInspector.ofOwnProcess()) {
      assertThatThrownBy(() -> process.register("f", 16, 64))
          .isInstanceOf(FootfallException.class)
          .hasMessageContaining("nothing is mapped");
    }
  }

  @Test
  void aProcessThatExitsIsAnError() throws IOException, InterruptedException {
    Process cat = new ProcessBuilder(Tools.require("cat").toString()).start();
    try {
      cat.getOutputStream().write('x');
      cat.getOutputStream().flush();
      assertThat(cat.getInputStream().read()).isEqualTo('x');
      try (CodeInspector other = CodeInspector.ofProcess(cat.pid())) {
        CodeFunction qsort = other.find("qsort").getFirst();
        assertThat(other.disassemble(qsort).calls())
            .anyMatch(call -> call.name().orElse("").endsWith("qsort_r"));
        cat.destroyForcibly().waitFor();

        assertThatThrownBy(() -> other.disassemble(qsort))
            .isInstanceOf(FootfallException.class)
            .hasMessageContaining("process " + cat.pid());
      }
    } finally {
      cat.destroyForcibly();
    }
  }

  @Test
  void codeThatChangesWhileItIsReadIsMarked() throws InterruptedException {
    // mov eax, N; a long run of nops.
    MemorySegment memory = Arena.ofAuto().allocate(20_000).fill((byte) 0x90);
    memory.set(ValueLayout.JAVA_BYTE, 0, (byte) 0xb8);
    Thread patcher =
        Thread.ofPlatform()
            .start(() -> {
              while (!Thread.currentThread().isInterrupted()) {
                memory.set(ValueLayout.JAVA_INT_UNALIGNED, 1, (int) System.nanoTime());
              }
            });
    try (CodeInspector region = CodeInspector.ofOwnMemory(memory.address(), memory.byteSize())) {
      CodeFunction function = region.register("patched", memory.address(), memory.byteSize());
      List<String> problems = List.of();
      for (int attempt = 0; attempt < 500 && problems.isEmpty(); attempt++) {
        problems = region.disassemble(function).warnings();
      }
      assertThat(problems).singleElement().asString().contains("changed while it was read");
    } finally {
      patcher.interrupt();
      patcher.join();
    }
  }

  private static CodeInspector x86(String hex) {
    return CodeInspector.ofBytes(InstructionSet.X86_64, BASE, HexFormat.of().parseHex(hex));
  }
}
