package dev.footfall.internal.symbols;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.dwarf.AddressRange;
import dev.footfall.internal.dwarf.Attribute;
import dev.footfall.internal.dwarf.Die;
import dev.footfall.internal.dwarf.DwarfFunction;
import dev.footfall.internal.dwarf.LineTable;
import dev.footfall.internal.dwarf.Tag;
import dev.footfall.internal.dwarf.Unit;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.parallel.Parallel;
import dev.footfall.internal.symbols.SymbolizerOracle.Comparison;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SourceFramesTest {
  private static final String BARE = " -nostdlib -shared -fPIC -fuse-ld=lld";

  @TempDir Path directory;
  private final Diagnostics diagnostics = new Diagnostics();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gcc -gdwarf-2",
        "gcc -gdwarf-3 -no-pie",
        "gcc -gdwarf-4 -flto",
        "gcc -gdwarf-5 -gdwarf64",
        "gcc -gdwarf-4 -gsplit-dwarf",
        "gcc -g -gz=zlib",
        "gcc -g -Wl,--compress-debug-sections=zstd",
        "g++ -gdwarf-4 -fdebug-types-section",
        "g++ -gdwarf-5",
        "g++ -gdwarf-5 -flto",
        "g++ -gdwarf-5 -gsplit-dwarf -fdebug-types-section",
        "aarch64-linux-gnu-gcc -g",
        "clang-19 -gdwarf-2",
        "clang-19 -gdwarf-3",
        "clang-19 -gdwarf-5 -gdwarf64 -ffunction-sections",
        "clang-19 -gline-tables-only -fdebug-info-for-profiling",
        "clang-19 -g --target=i386-linux-gnu" + BARE,
        "clang-19 -g --target=powerpc64-linux-gnu -mabi=elfv2" + BARE,
        "clang-19 -g --target=powerpc-linux-gnu" + BARE,
        "clang-19 -g --target=thumbv7-linux-gnueabi" + BARE,
        "clang++-19 -gdwarf-4 -flto -fuse-ld=lld",
        "clang++-19 -gdwarf-5 -flto=thin -fuse-ld=lld",
        "clang++-19 -gdwarf-4 -gsplit-dwarf",
        "clang++-19 -gdwarf-5 -gsplit-dwarf -fdebug-info-for-profiling"
      })
  void everyAddressAgreesWithLlvmSymbolizer(String command) {
    Path program = Programs.build(directory, command);
    assertAgrees(program, program, 1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gcc -gdwarf-4", "clang-19 -gdwarf-4", "clang-19 -gdwarf-5"})
  void discardedCodeNamesNothing(String compiler) {
    for (String linker : List.of("bfd", compiler.startsWith("gcc") ? "gold" : "lld")) {
      String options = " -ffunction-sections -Wl,--gc-sections -fuse-ld=" + linker;
      Binary binary = Programs.open(Programs.build(directory, compiler + options), diagnostics);
      assertThat(binary.dwarf().functions())
          .extracting(DwarfFunction::name)
          .containsExactlyInAnyOrder("main", "repeat", "fold", "digest");
      assertThat(binary.dwarf().frames(Programs.function(binary, "_start").address())).isEmpty();
      for (String name : List.of("main", "digest")) {
        SourceFrame frame = binary.frames(Programs.function(binary, name).address()).getLast();
        assertThat(frame.file()).endsWith(name + ".c");
      }
    }
  }

  @Test
  void legacyCompressionChangesNoAnswer() throws IOException {
    Path original = Programs.build(directory, "gcc -g");
    Path packed = Files.copy(original, directory.resolve("packed"));
    Programs.objcopy(packed, "--compress-debug-sections=zlib-gnu");
    assertAgrees(packed, original, 1);
  }

  @Test
  void rustAgrees() {
    Path program = directory.resolve("words");
    Run.output(
        directory, Tools.require("rustc"), "-O", "-g", Programs.source("words.rs"), "-o", program);
    assertAgrees(program, program, 61);
  }

  @Test
  void theSystemCLibraryAgreesWithItsDebugPackage() {
    Path libc = Tools.installed("/usr/lib/x86_64-linux-gnu/libc.so.6");
    String id = Programs.open(libc, diagnostics).buildId();
    String debug = "/usr/lib/debug/.build-id/" + id.substring(0, 2) + "/" + id.substring(2);
    assertAgrees(libc, Tools.installed(debug + ".debug"), 211);
  }

  @Test
  void threadsThatShareABinaryGetTheSameAnswers() {
    Path libc = Tools.installed("/usr/lib/x86_64-linux-gnu/libc.so.6");
    Binary alone = Programs.open(libc, diagnostics);
    Binary shared = Programs.open(libc, diagnostics);
    List<Long> addresses = SymbolizerOracle.codeAddresses(alone, 97);
    Object[] answers = new Object[addresses.size()];
    Parallel.forEach(8, answers.length, i -> answers[i] = shared.frames(addresses.get(i)));
    assertThat(List.of(answers)).isEqualTo(addresses.stream().map(alone::frames).toList());
  }

  @Test
  void unitsThatArangesLeavesOutAreFound() {
    Run.output(directory, Tools.require("gcc"), "-O2", "-g", "-c", Programs.source("main.c"));
    Path program = directory.resolve("mixed");
    Run.output(
        directory,
        Tools.require("clang-19"),
        List.of("-O2", "-g", "main.o", Programs.source("digest.c"), "-o", program));
    assertAgrees(program, program, 1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"g++ -gdwarf-4", "clang++-19 -gdwarf-4", "clang++-19 -gdwarf-5"})
  void aPackageStandsForItsSplitFiles(String compiler) throws IOException {
    Path program = Programs.build(directory, compiler + " -gsplit-dwarf");
    Run.output(directory, Tools.llvm("llvm-dwp"), "-e", program, "-o", program + ".dwp");
    deleteSplitFiles();
    assertAgrees(program, program, 1);
  }

  @Test
  void missingSplitFilesCostInlinedFramesButNotLines() throws IOException {
    Path program = Programs.build(directory, "gcc -g -gsplit-dwarf");
    deleteSplitFiles();
    Binary binary = Programs.open(program, diagnostics);
    assertThat(binary.frames(Programs.function(binary, "main").address()))
        .containsExactly(
            new SourceFrame("main", Programs.source("main.c").toString(), 13, false, 0));
    assertThat(diagnostics.messages()).singleElement().asString().contains(".dwo", "--symbol-dir");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--no-dwarf-5", "--dwarf-5"})
  void dwzChangesNoAnswer(String style) throws IOException {
    Path original = Programs.build(directory, "g++ -g");
    Path first = Files.copy(original, directory.resolve("first"));
    Path second = Files.copy(original, directory.resolve("second"));
    List<String> options = style.equals("--dwarf-5") ? List.of(style) : List.of();
    Run.output(directory, Tools.require("dwz"), options, "-m", "common.debug", first, second);
    assertAgrees(first, original, 1);

    Files.delete(directory.resolve("common.debug"));
    Binary binary = Programs.open(first, diagnostics);
    assertThat(binary.frames(Programs.function(binary, "main").address())).isNotEmpty();
    assertThat(diagnostics.messages()).singleElement().asString().contains("common.debug");
  }

  @Test
  void aFunctionListsItsHotAndColdParts() {
    Binary binary = Programs.open(Programs.build(directory, "gcc -g"), diagnostics);
    List<AddressRange> parts =
        List.of(Programs.function(binary, "digest"), Programs.function(binary, "digest.cold"))
            .stream()
            .map(symbol -> new AddressRange(symbol.address(), symbol.end()))
            .toList();
    assertThat(binary.dwarf().functions()).contains(new DwarfFunction("digest", parts));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gcc -gdwarf-4",
        "gcc -gdwarf-5",
        "gcc -gdwarf-4 -gsplit-dwarf",
        "clang-19 -gdwarf-5",
        "clang-19 -gdwarf-5 -gsplit-dwarf"
      })
  void parametersAreWhereTheCallingConventionPutsThem(String command) {
    Binary binary = Programs.open(Programs.build(directory, command), diagnostics);
    long entry = Programs.function(binary, "digest").address();
    Die digest =
        binary.dwarf().unitAt(entry).root().children().stream()
            .filter(die -> die.ranges().stream().anyMatch(range -> range.contains(entry)))
            .findFirst()
            .orElseThrow();
    int rdi = 0x55; // DW_OP_reg5
    int rsi = 0x54; // DW_OP_reg4
    assertThat(digest.children())
        .filteredOn(die -> die.tag() == Tag.FORMAL_PARAMETER)
        .map(die -> die.locationAt(Attribute.LOCATION, entry).u8(0))
        .containsExactly(rdi, rsi);
  }

  @Test
  void lineRowsAreThoseThatLlvmDwarfdumpLists() {
    Path program = Programs.build(directory, "clang-19 -g");
    List<String> expected = new ArrayList<>();
    for (String row :
        Run.output(directory, Tools.llvm("llvm-dwarfdump"), "--debug-line", program)
            .lines()
            .toList()) {
      if (row.startsWith("0x") && !row.contains("end_sequence")) {
        String[] fields = row.split(" +", -1);
        expected.add(
            Long.decode(fields[0])
                + " "
                + fields[1]
                + " "
                + row.contains("is_stmt")
                + " "
                + row.contains("prologue_end"));
      }
    }
    List<String> actual = new ArrayList<>();
    for (Unit unit : Programs.open(program, diagnostics).dwarf().units()) {
      LineTable lines = unit.lines();
      for (int row = 0; row < lines.size(); row++) {
        actual.add(
            lines.address(row)
                + " "
                + lines.line(row)
                + " "
                + lines.isStatement(row)
                + " "
                + lines.isPrologueEnd(row));
      }
    }
    assertThat(actual).isNotEmpty().isEqualTo(expected);
  }

  private void deleteSplitFiles() throws IOException {
    try (var files = Files.newDirectoryStream(directory, "*.dwo")) {
      for (Path file : files) {
        Files.delete(file);
      }
    }
  }

  private void assertAgrees(Path program, Path reference, int stride) {
    Binary binary = Programs.open(program, diagnostics);
    Comparison comparison =
        SymbolizerOracle.compare(binary, reference, SymbolizerOracle.codeAddresses(binary, stride));
    assertThat(comparison.differences().stream().limit(3)).isEmpty();
    assertThat(comparison.inlined()).isGreaterThan(50);
    assertThat(diagnostics.messages()).isEmpty();
  }
}
