package dev.footfall.internal.demangle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DemanglerLimitsTest {
  private static final int OUTPUT_LIMIT = 1 << 20;
  private static final int MUTANTS_PER_TRY = 500;

  @Test
  void moderateNestingIsRead() {
    for (DeepNames.Nesting kind : DeepNames.KINDS) {
      assertThat(Demangler.demangle(kind.toDepth(20))).isNotEqualTo(kind.toDepth(20));
    }
  }

  /** The size of a frame depends on how it was compiled; tier 3's are the largest. */
  @ParameterizedTest
  @ValueSource(ints = {0, 3, 4})
  void deepNestingIsRefusedOnASmallStack(int tier) throws URISyntaxException {
    List<String> options = List.of("-Xss512k", "-XX:TieredStopAtLevel=" + tier);
    String classPath = homeOf(Demangler.class) + File.pathSeparator + homeOf(DeepNames.class);
    Path java = Tools.jdk(25).resolve("bin/java");
    assertThat(
            Run.output(Project.root(), java, options, "-cp", classPath, DeepNames.class.getName()))
        .isEqualTo(Integer.toString(DeepNames.KINDS.size()));
  }

  @Test
  void aNameThatDoublesAtEveryStepIsRefused() {
    assertThat(Demangler.demangle(doubling(3))).contains("A<A<A<A, A>, A<A, A>>, ");
    String huge = doubling(80);
    assertThat(Demangler.demangle(huge)).isSameAs(huge);
  }

  @Test
  void namesThatContainThemselvesAreRefused() {
    for (String symbol :
        List.of("_ZN1AcvT_IS1_EEv", "_ZN1AcvRT_IS1_EEv", "_RNvB_1a", "_RMC1aRB3_")) {
      assertThat(Demangler.demangle(symbol)).isSameAs(symbol);
    }
  }

  @Test
  void aHugeLifetimeBinderIsRefused() {
    String symbol = "_RMC1aFGzzzzzzzz_Eu";
    assertThat(Demangler.demangle(symbol)).isSameAs(symbol);
  }

  @Property(seed = "7", tries = 50)
  void mutantsNeverThrowAndStayBounded(@ForAll long seed) throws IOException {
    List<String> symbols = Files.readAllLines(Project.fixture("demangle/rare.txt"));
    Random random = new Random(seed);
    for (int i = 0; i < MUTANTS_PER_TRY; i++) {
      String mutant = mutate(symbols, random);
      assertThat(Demangler.demangle(mutant).length()).isLessThan(OUTPUT_LIMIT + mutant.length());
      assertThat(Demangler.functionName(mutant).length())
          .isLessThan(OUTPUT_LIMIT + mutant.length());
      String table = Demangler.vtableType(mutant);
      assertThat(table == null || mutant.startsWith("_ZTV")).isTrue();
    }
  }

  /** Replaces a few spans with nothing, any character, or a span of another symbol. */
  private static String mutate(List<String> symbols, Random random) {
    StringBuilder mutant = new StringBuilder(symbols.get(random.nextInt(symbols.size())));
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      String donor = symbols.get(random.nextInt(symbols.size()));
      int from = random.nextInt(donor.length());
      String patch =
          switch (random.nextInt(3)) {
            case 0 -> "";
            case 1 -> Character.toString(random.nextInt(160));
            default -> donor.substring(from, random.nextInt(from, donor.length()) + 1);
          };
      int at = random.nextInt(mutant.length() + 1);
      mutant.replace(at, at + random.nextInt(3), patch);
    }
    return mutant.toString();
  }

  /** Each parameter is a template of two copies of the one before. */
  private static String doubling(int steps) {
    StringBuilder symbol = new StringBuilder("_Z1f1AIS_S_E");
    for (int step = 0; step < steps; step++) {
      String previous = "S" + Integer.toString(step, 36).toUpperCase(Locale.ROOT) + "_";
      symbol.append("S_I").append(previous).append(previous).append('E');
    }
    return symbol.toString();
  }

  private static Path homeOf(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }
}
