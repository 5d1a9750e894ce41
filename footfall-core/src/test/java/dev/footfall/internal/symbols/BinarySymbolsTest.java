package dev.footfall.internal.symbols;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.Section;
import dev.footfall.internal.elf.SymbolTable;
import dev.footfall.internal.elf.SymbolVersion;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BinarySymbolsTest {
  private static final Pattern STUB = Pattern.compile("(?m)^0*(\\p{XDigit}+) <(\\S+@plt)>:");

  @TempDir Path directory;
  private final Diagnostics diagnostics = new Diagnostics();

  @Test
  void aliasesLabelsAndUnsizedSymbolsEachGetTheirBytes() {
    Path library = directory.resolve("names.so");
    Run.output(
        directory,
        Tools.require("gcc"),
        List.of("-shared", "-nostdlib", Programs.source("names.s"), "-o", library));
    Binary binary = Programs.open(library, diagnostics);
    long text = binary.elf().section(".text").address();
    assertThat(
            LongStream.range(text, text + 13)
                .mapToObj(binary::functionAt)
                .map(symbol -> symbol == null ? "-" : symbol.name()))
        .containsExactly(
            "preferred preferred - outer outer inner outer unsized unsized unsized last last -"
                .split(" "));
    assertThat(binary.functionsWithAliases()).extracting(Symbol::name).contains("weak_alias");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "g++",
        "g++ -Wl,-z,now",
        "g++ -fcf-protection -Wl,-z,ibtplt",
        "g++ -no-pie -fuse-ld=gold",
        "clang++-19 -fuse-ld=lld",
        "clang-19 -m32 -fPIC -shared -nostdlib",
        "aarch64-linux-gnu-gcc",
        "aarch64-linux-gnu-gcc -no-pie -Wl,-z,force-bti,-z,pac-plt"
      })
  void pltStubsAreWhereObjdumpSeesThem(String command) {
    Path program = Programs.build(directory, command);
    String objdump = command.startsWith("aarch64") ? "aarch64-linux-gnu-objdump" : "objdump";
    List<String> expected =
        STUB.matcher(Run.output(directory, Tools.require(objdump), "-d", program))
            .results()
            .filter(stub -> !stub.group(2).contains("-"))
            .map(stub -> stub.group(1) + " " + stub.group(2))
            .toList();
    assertThat(Programs.open(program, diagnostics).functions())
        .filteredOn(symbol -> symbol.name().endsWith("@plt"))
        .map(symbol -> Long.toHexString(symbol.address()) + " " + symbol.name())
        .isNotEmpty()
        .containsExactlyElementsOf(expected);
  }

  @Test
  void theStubOfAnIndirectFunctionHasItsName() {
    Binary binary = Programs.open(Programs.build(directory, "gcc -static"), diagnostics);
    Symbol stub = Programs.function(binary, "strlen@plt");
    assertThat(binary.functionAt(stub.end() - 1)).isEqualTo(stub);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gcc -g",
        "gcc -g -no-pie",
        "gcc -g -Wl,-z,max-page-size=0x200000",
        "gcc -g -fuse-ld=gold",
        "clang-19 -g -fuse-ld=lld",
        "clang-19 -g -fuse-ld=lld -no-pie"
      })
  void fileOffsetsOfCodeAreKnownFromABinaryOrItsDebugFile(String command) {
    Path program = Programs.build(directory, command);
    ElfFile whole = ElfFile.open(program);
    Section text = whole.section(".text");
    ElfFile debug = ElfFile.open(Programs.keepDebug(program, directory.resolve("debug")));
    for (ElfFile elf : List.of(whole, debug)) {
      assertThat(elf.linkAddress(text.offset())).isEqualTo(text.address());
      assertThat(elf.fileOffset(text.address() + 5)).isEqualTo(text.offset() + 5);
      assertThat(elf.linkAddress(1L << 40)).isEqualTo(-1);
    }
  }

  @Test
  void miniDebugInfoNamesAStrippedBinary() {
    Path program = Programs.build(directory, "gcc");
    List<Symbol> expected = Programs.open(program, diagnostics).functions();
    Path mini = Programs.keepDebug(program, directory.resolve("mini"));
    Run.output(directory, Tools.require("xz"), mini);
    Programs.objcopy(program, "--strip-all", "--add-section", ".gnu_debugdata=mini.xz");
    assertThat(Programs.open(program, diagnostics).functions()).isEqualTo(expected);
  }

  @Test
  void aLibraryWithoutSectionsKeepsItsExportedNames() throws IOException {
    for (String hashStyle : List.of("gnu", "sysv")) {
      Path library =
          Programs.build(directory, "gcc -shared -fPIC -s -Wl,--hash-style=" + hashStyle);
      List<Symbol> expected = new ArrayList<>(Programs.open(library, diagnostics).functions());
      expected.removeIf(symbol -> symbol.name().endsWith("@plt"));
      Path bare = Files.copy(library, directory.resolve(hashStyle));
      Run.output(directory, Tools.llvm("llvm-objcopy"), "--strip-sections", bare);
      assertThat(Programs.open(bare, diagnostics).functions()).hasSize(4).isEqualTo(expected);
    }
  }

  @Test
  void vtablesAreDataSymbols() {
    Binary binary = Programs.open(Programs.build(directory, "g++"), diagnostics);
    String name = "_ZTVN8geometry7PolygonILi4EEE";
    Symbol vtable = binary.dataAt(binary.addressOf(name));
    assertThat(vtable.name()).isEqualTo(name);
    assertThat(binary.dataAt(vtable.address() + 16)).isEqualTo(vtable);
    assertThat(binary.functionAt(vtable.address())).isNull();
  }

  @Test
  void symbolVersionsAreThoseThatNmShows() {
    Path libc = Tools.installed("/usr/lib/x86_64-linux-gnu/libc.so.6");
    SymbolTable table = ElfFile.open(libc).dynamicSymbols();
    List<String> names = new ArrayList<>();
    for (int i = 1; i < table.count(); i++) {
      SymbolVersion version = table.version(i);
      boolean plain = version == null || version.name().equals(table.name(i));
      names.add(table.name(i) + (plain ? "" : (version.isDefault() ? "@@" : "@") + version.name()));
    }
    assertThat(names)
        .isEqualTo(Run.output(directory, Tools.require("nm"), "-Dpj", libc).lines().toList());
  }
}
