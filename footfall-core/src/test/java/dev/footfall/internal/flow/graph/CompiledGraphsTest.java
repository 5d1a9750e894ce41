package dev.footfall.internal.flow.graph;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.inspect.BasicBlock.Exit;
import dev.footfall.inspect.Edge.Kind;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.model.code.Block;
import dev.footfall.internal.model.code.Call;
import dev.footfall.internal.model.code.CodePart;
import dev.footfall.internal.model.code.ControlFlowGraph;
import dev.footfall.internal.model.code.Edge;
import dev.footfall.internal.model.code.Loop;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.BinaryLocator;
import dev.footfall.internal.symbols.Symbol;
import dev.footfall.internal.symbols.SymbolPaths;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompiledGraphsTest {
  private static final Pattern BRANCH = Pattern.compile("0x(\\p{XDigit}+)/0x(\\p{XDigit}+)/");

  @TempDir Path directory;

  private record Program(Path file, Binary binary, CodeSpace space) {
    static Program open(Path file) {
      Diagnostics diagnostics = new Diagnostics();
      Binary binary = new BinaryLocator(SymbolPaths.DEFAULT, diagnostics).open(file, null);
      return new Program(file, binary, CodeSpace.of(binary, diagnostics));
    }

    long addressOf(String prefix) {
      return binary.functions().stream()
          .filter(symbol -> symbol.name().startsWith(prefix) && !symbol.name().contains("."))
          .findFirst()
          .orElseThrow()
          .address();
    }

    ControlFlowGraph graph(String prefix) {
      return graphAt(addressOf(prefix));
    }

    ControlFlowGraph graphAt(long address) {
      return space.graphOf(space.functionAt(address));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gcc -O0",
        "gcc -O2",
        "gcc -Os -fno-pie -no-pie",
        "gcc -O2 -fcf-protection -fno-plt",
        "clang-19 -O0",
        "clang-19 -O2 -fuse-ld=lld",
        "clang-19 -O2 -fno-pie -no-pie",
        "clang-19 -O2 -fbasic-block-sections=all",
        "aarch64-linux-gnu-gcc -O2",
        "aarch64-linux-gnu-gcc -O0",
        "clang-19 -O2 --target=aarch64-linux-gnu -fuse-ld=lld"
      })
  void everyCaseOfASwitchIsReachedAndNoOther(String compiler) {
    Program program = compile(compiler, "branches.c");

    for (String name : List.of("dense", "nested", "threaded", "fib", "grid", "checked", "main")) {
      assertThat(program.graph(name).isComplete()).as(name).isTrue();
      assertThat(program.graph(name).explainsEveryByte()).as(name).isTrue();
    }
    assertThat(program.graph("dense").blocks())
        .filteredOn(block -> block.exit() == Exit.SWITCH)
        .singleElement()
        .satisfies(block -> assertThat(block.edges()).hasSize(14));
    assertThat(program.graph("threaded").blocks())
        .filteredOn(block -> block.exit() == Exit.UNBOUNDED_SWITCH)
        .isNotEmpty()
        .allSatisfy(block -> assertThat(block.edges()).hasSize(4));
    assertThat(program.graph("grid").loops()).map(Loop::depth).containsExactly(1, 2);
    assertThat(program.graph("checked").blocks())
        .filteredOn(block -> block.exit() == Exit.NO_RETURN)
        .hasSize(2);
  }

  @Test
  void tailCallsAreToldFromJumpsThatCannotBeResolved() {
    Program program = compile("gcc -O2", "branches.c");

    assertThat(program.graph("forward").blocks()).map(Block::exit).containsExactly(Exit.TAIL_CALL);
    assertThat(program.graph("forward").calls())
        .singleElement()
        .returns(program.addressOf("note"), Call::target)
        .returns(true, Call::tail);
    assertThat(program.graph("apply").blocks()).map(Block::exit).containsExactly(Exit.UNRESOLVED);
    assertThat(program.graph("apply").isComplete()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"g++ -O2", "clang++-19 -O2", "clang++-19 -O2 -fbasic-block-sections=all"})
  void aCallHasAnEdgeToItsLandingPad(String compiler) {
    Program program = compile(compiler, "pads.cpp");
    ControlFlowGraph guarded = program.graph("_ZN4shop7guarded");

    Call risky =
        guarded.calls().stream()
            .filter(call -> call.target() == program.addressOf("_ZN4shop5risky"))
            .findFirst()
            .orElseThrow();
    assertThat(blockAt(guarded, risky.site()).edges())
        .map(Edge::kind)
        .containsExactly(Kind.FALL_THROUGH, Kind.EXCEPTION);
    assertThat(guarded.calls()).map(Call::target).contains(program.addressOf("_ZN4shop6rescue"));
  }

  @Test
  void aColdPartBelongsToItsFunctionWithOrWithoutSymbols() {
    Program program = compile("gcc -O2", "branches.c");
    Run.output(directory, Tools.require("strip"), program.file, "-o", "stripped");

    ControlFlowGraph named = program.graph("checked");
    assertThat(named.parts()).map(CodePart::name).containsExactly("checked", "checked.cold");
    assertThat(
            Program.open(directory.resolve("stripped"))
                .graphAt(program.addressOf("checked"))
                .blocks())
        .isEqualTo(named.blocks());
  }

  @Test
  void instructionsOfLibcAreObjdumpsAndNearlyAllAreReached() {
    Program libc = Program.open(Tools.installed("/usr/lib/x86_64-linux-gnu/libc.so.6"));
    NavigableMap<Long, Objdump.Instruction> expected = Objdump.of(libc.file);
    Set<Long> wanted = new HashSet<>();
    Set<Long> reached = new HashSet<>();
    for (Symbol symbol : libc.binary.functions()) {
      expected
          .subMap(symbol.address(), symbol.end())
          .forEach((address, instruction) -> {
            if (!instruction.isPadding()) {
              wanted.add(address);
            }
          });
      ControlFlowGraph graph = libc.graphAt(symbol.address());
      for (Block block : graph.blocks()) {
        for (long address = block.address();
            address < block.end();
            address += expected.get(address).length()) {
          if (!expected.containsKey(address)
              || expected.get(address).length() != graph.partOf(address).lengthAt(address)) {
            throw new AssertionError("objdump disagrees at " + Long.toHexString(address));
          }
          reached.add(address);
        }
      }
    }
    reached.retainAll(wanted);
    assertThat(wanted.size()).isGreaterThan(100_000);
    assertThat((double) reached.size() / wanted.size()).isGreaterThan(0.99);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gcc -O2 -no-pie", "clang-19 -O2 -no-pie"})
  void everyBranchThatRunsIsAnEdgeOrACall(String compiler) throws IOException {
    Program program = compile(compiler, "branches.c");
    Run.output(
        directory,
        Tools.require("gcc"),
        "-O1",
        Project.fixture("pgo/branch-stepper.c"),
        "-o",
        "stepper");
    Run.output(
        directory,
        "./stepper",
        "-i",
        20_000,
        "-n",
        2000,
        "-m",
        "bp",
        "-o",
        "trace",
        "--",
        program.file,
        150_000);

    NavigableMap<Long, Objdump.Instruction> code = Objdump.of(program.file);
    int checked = 0;
    for (String branch :
        BRANCH
            .matcher(Files.readString(directory.resolve("trace")))
            .results()
            .map(MatchResult::group)
            .distinct()
            .toList()) {
      long from = Long.decode(branch.split("/", -1)[0]);
      long to = Long.decode(branch.split("/", -1)[1]);
      Symbol symbol = program.binary.functionAt(from);
      if (symbol != null
          && !code.get(from).text().matches("(call|ret).*")
          && !symbol.name().contains("@")) {
        ControlFlowGraph graph = program.graph(symbol.name().replace(".cold", ""));
        if (graph.partAt(to) != null) {
          assertThat(blockAt(graph, from).edges()).as(branch).map(Edge::target).contains(to);
          checked++;
        }
      }
    }
    assertThat(checked).isGreaterThan(40);
  }

  private static Block blockAt(ControlFlowGraph graph, long last) {
    return graph.blocks().stream().filter(block -> block.last() == last).findFirst().orElseThrow();
  }

  private Program compile(String compiler, String source) {
    List<String> words = List.of(compiler.split(" "));
    Run.output(
        directory,
        Tools.require(words.getFirst()),
        words.subList(1, words.size()),
        Project.fixture("inspect/" + source),
        "-o",
        "program");
    return Program.open(directory.resolve("program"));
  }
}
