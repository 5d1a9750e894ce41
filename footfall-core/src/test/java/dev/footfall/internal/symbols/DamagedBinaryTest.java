package dev.footfall.internal.symbols;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.Section;
import dev.footfall.internal.model.SourceFrame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * These are not jqwik properties, since one of those fails where a missing compiler should skip.
 */
class DamagedBinaryTest {
  private static final int TRIES = 500;
  private static final List<byte[]> PROGRAMS = new ArrayList<>();

  @BeforeAll
  static void buildPrograms(@TempDir Path directory) throws IOException {
    for (String command : List.of("g++ -g", "gcc -gdwarf-4 -flto", "clang-19 -g", "gcc -g -gz")) {
      PROGRAMS.add(Files.readAllBytes(Programs.build(directory, command)));
    }
  }

  @Test
  void damagedDwarfCostsNoFunctionItsName() {
    new Random(41).longs(TRIES).forEach(DamagedBinaryTest::damageDwarf);
  }

  private static void damageDwarf(long seed) {
    Random random = new Random(seed);
    byte[] content = PROGRAMS.get(random.nextInt(PROGRAMS.size())).clone();
    Binary whole = open(content, new Diagnostics());
    List<Section> sections =
        whole.elf().sections().stream().filter(s -> s.name().startsWith(".debug")).toList();
    Section victim = sections.get(random.nextInt(sections.size()));
    scramble(content, (int) victim.offset(), (int) victim.size(), random);

    Binary damaged = open(content, new Diagnostics());
    readEverything(damaged);
    for (Symbol function : whole.functions()) {
      assertThat(damaged.frames(function.address()).getLast().function())
          .isEqualTo(function.name());
    }
  }

  @Test
  void damageAnywhereIsRefusedAtOnceOrSurvived() {
    new Random(42).longs(TRIES).forEach(DamagedBinaryTest::damageAnywhere);
  }

  private static void damageAnywhere(long seed) {
    Random random = new Random(seed);
    byte[] content = PROGRAMS.get(random.nextInt(PROGRAMS.size())).clone();
    int span = 1 << random.nextInt(6, 14); // headers and tables lie at the two ends
    scramble(content, random.nextBoolean() ? 0 : content.length - span, span, random);
    int length = random.nextInt(8) == 0 ? random.nextInt(content.length) : content.length;
    Binary damaged;
    try {
      damaged = open(Arrays.copyOf(content, length), new Diagnostics());
    } catch (FootfallException e) {
      assertThat(e.getMessage()).startsWith("damaged: ").hasLineCount(1);
      return;
    }
    readEverything(damaged);
  }

  @Test
  void aDamagedUnitCostsOnlyItselfAndIsTold() {
    byte[] content = PROGRAMS.getFirst().clone();
    Section info = open(content, new Diagnostics()).elf().section(".debug_info");
    content[(int) info.offset() + Integer.BYTES] = 99; // the first unit's version
    Diagnostics diagnostics = new Diagnostics();
    Binary binary = open(content, diagnostics);
    long survey = Programs.function(binary, "_ZN8geometry6surveyERKNS_5ShapeEj").address();
    assertThat(binary.frames(Programs.function(binary, "main").address()))
        .containsExactly(SourceFrame.named("main"));
    assertThat(binary.frames(survey).getLast().file()).endsWith("survey.cpp");
    assertThat(diagnostics.messages()).singleElement().asString().contains("damaged", "version 99");
  }

  private static void scramble(byte[] content, int start, int length, Random random) {
    for (int hits = 1 << random.nextInt(5); hits > 0; hits--) {
      int at = start + random.nextInt(length);
      int value = random.nextBoolean() ? random.nextInt() : -random.nextInt(2);
      int run = random.nextInt(4) == 0 ? random.nextInt(1, 12) : 1;
      Arrays.fill(content, at, Math.min(at + run, start + length), (byte) value);
    }
  }

  private static Binary open(byte[] content, Diagnostics diagnostics) {
    return new BinaryLocator(SymbolPaths.DEFAULT, diagnostics)
        .open(ElfFile.parse(Bytes.of("damaged", content)), Path.of("/no/such/damaged"));
  }

  private static void readEverything(Binary binary) {
    binary.dataAt(0); // reads all the data symbols
    for (Symbol function : binary.functionsWithAliases()) {
      binary.elf().contentAt(function.address());
      for (int offset = 0; offset < Math.min(function.size(), 256); offset += 7) {
        assertThat(binary.frames(function.address() + offset)).doesNotContainNull();
      }
    }
    if (binary.dwarf() != null) {
      binary.dwarf().functions();
    }
  }
}
