package dev.footfall.internal.runtime.go;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.symbols.Symbol;
import dev.footfall.testing.Project;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tukaani.xz.XZInputStream;

/** Reads the tables that {@code fixtures/go/save-tables.py} kept of other versions of Go. */
class GoTableTest {
  private static byte[] saved(String name) throws IOException {
    try (InputStream in =
        new XZInputStream(Files.newInputStream(Project.fixture("go/" + name + ".elf.xz")))) {
      return in.readAllBytes();
    }
  }

  private static GoTable tableOf(byte[] binary, Diagnostics diagnostics) {
    return GoTable.of(ElfFile.parse(Bytes.of("saved", binary)), diagnostics);
  }

  private static List<Symbol> ownFunctions(GoTable table) {
    return table.functions().stream().filter(each -> each.name().startsWith("main.")).toList();
  }

  /** Before Go 1.21 the table leaves out the arguments of a generic function. */
  private static String withoutTypes(String text) {
    return text.replaceAll("\\[.*]", "[]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"go1.18", "go1.18-arm64", "go1.21-pie"})
  void framesAreThoseThatLlvmFoundInDwarf(String name) throws IOException {
    Diagnostics diagnostics = new Diagnostics();
    GoTable table = tableOf(saved(name), diagnostics);
    List<String> expected = Files.readAllLines(Project.fixture("go/" + name + ".txt"));
    assertThat(expected).anyMatch(line -> line.matches(".* main.double .*grow .* main.fill .*"));
    for (String line : expected) {
      String address = line.substring(0, line.indexOf(' '));
      String frames =
          table.frames(Long.decode(address)).stream()
              .map(at -> at.function() + " " + Text.baseName(at.file()) + ":" + at.line())
              .collect(joining(" "));
      assertThat(withoutTypes(address + " " + frames)).isEqualTo(withoutTypes(line));
    }
    assertThat(diagnostics.texts()).isEmpty();
  }

  @Test
  void inlinedFunctionsHaveTheirFirstLines() throws IOException {
    GoTable table = tableOf(saved("go1.21-pie"), new Diagnostics());
    List<String> source = Files.readAllLines(Project.fixture("go/inlined.go"));
    List<SourceFrame> frames =
        ownFunctions(table).stream()
            .flatMap(f -> IntStream.range(0, (int) f.size()).mapToObj(i -> f.address() + i))
            .flatMap(address -> table.frames(address).stream())
            .toList();
    assertThat(frames).anyMatch(SourceFrame::inlined);
    for (SourceFrame frame : frames) {
      String name = frame.function().replaceAll("\\[.*|^main\\.(.*\\)\\.)?", "");
      assertThat(source.get(frame.startLine() - 1)).startsWith("func ").contains(name);
    }
  }

  @Test
  void damageCostsNamesAndIsNeverThrown() throws IOException {
    byte[] sound = saved("go1.18");
    List<Symbol> functions = ownFunctions(tableOf(sound, new Diagnostics()));
    int[] used = IntStream.range(4096, sound.length).filter(i -> sound[i] != 0).toArray();
    Random random = new Random(18);
    int told = 0;
    for (int round = 0; round < 100; round++) {
      byte[] damaged = sound.clone();
      random.ints(30, 0, used.length).forEach(i -> damaged[used[i]] = (byte) random.nextInt());
      Diagnostics diagnostics = new Diagnostics();
      GoTable table = tableOf(damaged, diagnostics);
      if (table != null) {
        table.functions();
        functions.forEach(each -> table.frames(each.address() + each.size() / 2));
      }
      told += diagnostics.texts().size();
    }
    assertThat(told).isPositive();
  }
}
