package dev.footfall.internal.demangle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DemanglerLimitsTest {
  private static final int STACK_BYTES = 512 * 1024;
  private static final int OUTPUT_LIMIT = 1 << 20;
  private static final int MUTANTS_PER_TRY = 500;

  @ParameterizedTest
  @CsvSource({
    "_Z1f, P, i, ''",
    "_Z1f, PF, v, vE",
    "_Z1f, KA1_, i, ''",
    "_Z1f, U1q, i, ''",
    "_Z1f, 1AI, i, E",
    "_Z1f, N1A1BI, i, EE",
    "_Z1f, 1AIXsr1BI, i, EE1cEE",
    "_Z1f, DTst, i, E",
    "_Z1f, DTtl, i, EE",
    "_Z1f, 1AIL_Z1g, i, EE",
    "_Z1f, N1AUl, i, E_E",
    "_Z, Z, 1f, E1g",
    "_Z, Thn8_, 1fv, ''",
    "_R, Nv, C1a, 1b",
    "_R, INvC1a1b, u, E",
    "_RMC1a, DC1ap1b, u, EL_"
  })
  void deepNestingIsRefusedOnASmallStack(String start, String open, String core, String close)
      throws ExecutionException, InterruptedException {
    String shallow = start + open.repeat(3) + core + close.repeat(3);
    assertThat(onSmallStack(shallow)).isNotEqualTo(shallow);
    for (int depth = 50; depth <= 600; depth += 25) {
      assertThat(onSmallStack(start + open.repeat(depth) + core + close.repeat(depth)))
          .isNotEmpty();
    }
    String deep = start + open.repeat(50_000) + core + close.repeat(50_000);
    assertThat(onSmallStack(deep)).isSameAs(deep);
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

  @Property(seed = "7", tries = 100)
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

  private static String onSmallStack(String symbol)
      throws ExecutionException, InterruptedException {
    FutureTask<String> task = new FutureTask<>(() -> Demangler.demangle(symbol));
    Thread.ofPlatform().stackSize(STACK_BYTES).start(task);
    return task.get();
  }
}
