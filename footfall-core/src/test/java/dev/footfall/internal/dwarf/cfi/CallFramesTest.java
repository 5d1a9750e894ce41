package dev.footfall.internal.dwarf.cfi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CallFramesTest {
  private static final Pattern RANGE = Pattern.compile(" FDE .* pc=0*(\\w+)\\.\\.0*(\\w+)");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gcc",
        "gcc -Wl,--no-eh-frame-hdr",
        "gcc -g -fno-asynchronous-unwind-tables -Wl,--no-ld-generated-unwind-info",
        "gcc -m32",
        "clang-19 -g -gdwarf64 -fno-asynchronous-unwind-tables -Wl,--no-ld-generated-unwind-info",
        "aarch64-linux-gnu-gcc"
      })
  void entriesAreThoseThatReadelfLists(String compiler, @TempDir Path directory)
      throws IOException {
    List<String> words = List.of(compiler.split(" "));
    Files.writeString(
        directory.resolve("a.c"),
        "int g(int); int f(int x) { return g(x) + 1; } int h(int x) { return f(x) * f(2); }");
    Run.output(
        directory,
        Tools.require(words.getFirst()),
        words.subList(1, words.size()),
        "-O1",
        "-fPIC",
        "-shared",
        "-nostdlib",
        "a.c",
        "-o",
        "a.so");
    List<String> expected =
        RANGE
            .matcher(Run.output(directory, Tools.require("readelf"), "-wf", "a.so"))
            .results()
            .map(match -> match.group(1) + " " + match.group(2))
            .toList();

    Diagnostics diagnostics = new Diagnostics();
    CallFrames frames =
        new CallFrames(ElfFile.open(directory.resolve("a.so")), () -> null, diagnostics);

    assertThat(frames.all())
        .hasSizeGreaterThan(1)
        .allMatch(fde -> frames.find(fde.start() + fde.size() - 1).start() == fde.start())
        .map(
            fde -> Long.toHexString(fde.start()) + " " + Long.toHexString(fde.start() + fde.size()))
        .containsExactlyInAnyOrderElementsOf(expected);
    assertThat(frames.find(1)).isNull();
    assertThat(diagnostics.messages()).isEmpty();
  }

  @Property(seed = "7", tries = 300)
  void oneBadByteKeepsTheEntriesBeforeIt(
      @ForAll @IntRange(min = 200, max = 599) int offset, @ForAll byte value) {
    Path library = Tools.jdk(25).resolve("lib/libjava.so");
    byte[] section = ElfFile.open(library).content(".eh_frame").toArray(0, 600);
    List<Long> whole = starts(section, offset);
    section[offset] = value;
    assertThat(starts(section, section.length)).isNotEmpty().containsAll(whole);
  }

  private static List<Long> starts(byte[] section, int length) {
    PlacedBytes placed =
        new PlacedBytes(Bytes.of("test", section).slice(0, length), 1L << 32, Long.BYTES);
    return FrameTable.ofEhFrame(placed, null, new Diagnostics()).all().stream()
        .map(Fde::start)
        .toList();
  }
}
