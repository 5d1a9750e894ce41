package dev.footfall.internal.probe.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.Section;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.BinaryLocator;
import dev.footfall.internal.symbols.SymbolPaths;
import dev.footfall.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Whatever the spec or the binary, the result is well-formed definitions or a message. */
class PlanTest {
  private static final Path PROGRAM = Project.root().resolve("examples/recording/wordcount");
  private static final String DEFINITION =
      "[pr]:footfall/\\w+ \\S+:0x\\p{XDigit}+( \\w+=[-+@%$\\\\\"()\\w]+:[\\w@/\\[\\]]+)*";

  @Provide
  Arbitrary<String> specs() {
    return Arbitraries.of(
            "main",
            "main ",
            " argc",
            " argv",
            "[1]",
            "*",
            "->",
            ".",
            "=",
            "x",
            ":",
            "%return",
            "%",
            "di",
            "+",
            "-",
            "0x",
            "8",
            "99999999999999999999",
            "(",
            ")",
            " ",
            "\n",
            "#",
            "@",
            "\\",
            "$arg1",
            "$retval",
            "$comm",
            "$stack",
            ":string",
            ":u8[4]",
            "wordcount.c:",
            "usdt:",
            "\u00a0")
        .list()
        .ofMinSize(1)
        .ofMaxSize(6)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = "8", tries = 1000)
  void noSpecReachesTheKernelAsItWasWritten(
      @ForAll("specs") String spec, @ForAll boolean afterAFunction) {
    check(ElfFile.open(PROGRAM), afterAFunction ? "main " + spec : spec);
  }

  @Property(seed = "8", tries = 300)
  void damageIsAMessage(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    byte[] content = Files.readAllBytes(PROGRAM);
    List<Section> sections =
        ElfFile.open(PROGRAM).sections().stream()
            .filter(section -> section.hasContent() && section.size() > 0)
            .toList();
    Section section = sections.get(random.nextInt(sections.size()));
    for (int i = 0; i < 20; i++) {
      content[(int) (section.offset() + random.nextLong(section.size()))] = (byte) random.nextInt();
    }
    for (String spec : List.of("main argc argv[0]", "*", "wordcount.c:40", "main%return $retval")) {
      check(ElfFile.parse(Bytes.of("damaged", content)), spec);
    }
  }

  private static void check(ElfFile elf, String spec) {
    Diagnostics diagnostics = new Diagnostics();
    Binary binary = new BinaryLocator(SymbolPaths.DEFAULT, diagnostics).open(elf, PROGRAM);
    try {
      Plan plan = Plan.of(binary, List.of(spec), new PlanOptions(false, false, true), diagnostics);
      assertThat(plan.probes().getFirst().definitions("footfall", "/file"))
          .isNotEmpty()
          .allMatch(line -> line.matches(DEFINITION));
    } catch (FootfallException e) {
      assertThat(e.getMessage()).isNotBlank().doesNotContain("\n");
    }
  }
}
