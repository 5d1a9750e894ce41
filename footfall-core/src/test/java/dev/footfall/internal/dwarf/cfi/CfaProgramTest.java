package dev.footfall.internal.dwarf.cfi;

import static dev.footfall.internal.dwarf.cfi.Expression.Machine.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.MalformedException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CfaProgramTest {
  /** Register N holds 0x100 * N, and the word at an address below 0x1000 is its complement. */
  private static final Expression.Machine MACHINE =
      new Expression.Machine() {
        @Override
        public long register(int number) {
          return number < CfaProgram.REGISTERS ? 0x100L * number : UNKNOWN;
        }

        @Override
        public long load(long address) {
          return address < 0x1000 ? ~address : UNKNOWN;
        }
      };

  @ParameterizedTest
  @ValueSource(
      strings = {"/usr/lib/x86_64-linux-gnu/libc.so.6", "/usr/aarch64-linux-gnu/lib/libc.so.6"})
  void everyRowOfTheCLibraryIsAsReadelfShowsIt(String name) {
    Path library = Tools.installed(name);
    Map<Long, Row> rows = new HashMap<>();
    for (Fde fde : new CallFrames(ElfFile.open(library), () -> null, new Diagnostics()).all()) {
      CfaProgram.rows(fde).forEach(row -> rows.put(row.start(), row));
    }
    String table = Run.output(library.getParent(), Tools.require("readelf"), "-wNF", library);

    int compared = 0;
    // A row is LOCATION CFA REGISTER..., and those of a CIE are at 0.
    for (String line : table.lines().filter(l -> l.matches("[0-9a-f]{16} .*")).toList()) {
      List<String> fields = List.of(line.split(" +"));
      Row row = rows.get(Long.parseLong(fields.getFirst(), 16));
      if (!line.startsWith("0".repeat(16))) {
        assertThat(fields.get(1))
            .endsWith(row.cfa() instanceof Rule.RegisterPlus cfa ? signed(cfa.offset()) : "exp");
        List<String> saved =
            row.registers().stream()
                .filter(column -> column.rule() instanceof Rule.SavedAt)
                .map(column -> "c" + signed(((Rule.SavedAt) column.rule()).offset()))
                .toList();
        // Vector registers, which we leave out, come last.
        assertThat(
                fields.stream()
                    .filter(f -> f.startsWith("c"))
                    .limit(name.contains("aarch64") ? saved.size() : Long.MAX_VALUE))
            .as(line)
            .containsExactlyElementsOf(saved);
        compared++;
      }
    }
    assertThat(compared).isGreaterThan(10_000);
  }

  @ParameterizedTest
  @CsvSource({
    // The linker's rule for a PLT stub: rsp + 8 + ((rip & 15) >= 11) * 8.
    "7708 800b 3f1a 3b2a 3324 22, 0x710",
    "7708 800a 3f1a 3b2a 3324 22, 0x708",
    "7678 06, -0x5f9",
    "31 32 33 17 1c 1e, -3",
    "09f7 32 1b, -4",
    "09f0 32 26, -4",
    "31 9401, 0xfe",
    // Sums 3, 2 and 1 in a loop.
    "30 33 12 17 22 16 31 1c 12 28f6ff 13, 6",
  })
  void expressionsCompute(String code, String expected) {
    assertThat(evaluate(hex(code))).isEqualTo(Long.decode(expected));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "22", "31 30 1b", "2ffdff", "31 12 2ffcff", "0a0020 06 31 22", "ff"})
  void damagedOrEndlessExpressionsHaveNoValue(String code) {
    assertThat(evaluate(hex(code))).isEqualTo(UNKNOWN);
  }

  @Property(seed = "7", tries = 2000)
  void anyInstructionsGiveOrderedRowsOrAnError(@ForAll @Size(max = 24) byte[] code) {
    evaluate(code);
    PlacedBytes instructions = new PlacedBytes(Bytes.of("code", code), 0, 8);
    Cie cie = new Cie(1, -8, 16, 0, 0, false, false, instructions.slice(0, 0));
    try {
      assertThat(CfaProgram.rows(new Fde(cie, 0, 1, 0, instructions)).stream().map(Row::start))
          .startsWith(0L)
          .doesNotHaveDuplicates();
    } catch (MalformedException e) {
      assertThat(e).hasMessageStartingWith("code");
    }
  }

  private static long evaluate(byte[] code) {
    return new Expression(Bytes.of("code", code)).evaluate(MACHINE, OptionalLong.empty());
  }

  private static byte[] hex(String code) {
    return HexFormat.of().parseHex(code.replace(" ", ""));
  }

  private static String signed(long offset) {
    return String.format(Locale.ROOT, "%+d", offset);
  }
}
