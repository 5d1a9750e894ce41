package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.microsoft.playwright.Page;
import dev.footfall.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which frames of a stack are shown, in the commands and in the viewer. */
class ShownFramesTest {
  private static final String MIXED =
      """
      app;start_thread;JavaCalls::call_helper;call_stub_[j];a.App.main_[0];a.App$$Lambda.run_[j];a.App.work_[i] 50
      app;start_thread;JavaCalls::call_helper;call_stub_[j];a.App.main_[j];itable stub_[j] 20
      app;start_thread;JavaCalls::call_helper;call_stub_[j];a.App.main_[j];deflate;schedule_[k] 10
      app;[truncated];a.App.work_[j];deflate;[off-cpu: sleep] 5
      C2;start_thread;thread_native_entry;Compile::Optimize 15
      """;

  @TempDir Path directory;

  private Path file(String text) throws IOException {
    return Files.writeString(Files.createTempFile(directory, "", ".folded"), text);
  }

  @Test
  void plumbingGoesToTheFrameItServesAndARuntimesOwnThreadStaysWhole() throws IOException {
    assertThat(Footfall.folded(file(MIXED)))
        .containsOnly(
            entry("app;start_thread;a.App.main_[j];a.App.work_[j]", 50L),
            entry("app;start_thread;a.App.main_[j]", 20L),
            entry("app;start_thread;a.App.main_[j];deflate;schedule_[k]", 10L),
            entry("app;[truncated];a.App.work_[j];deflate;[off-cpu: sleep]", 5L),
            entry("C2;start_thread;thread_native_entry;Compile::Optimize", 15L));
  }

  @Test
  void everyFrameAndTierCanBeShown() throws IOException {
    Path mixed = file(MIXED);
    assertThat(Footfall.output("report", mixed, "--format=folded", "--all-frames", "--jit-tiers"))
        .hasLineCount(5)
        .contains(MIXED.lines().toList());
    assertThat(Footfall.output("report", mixed, "--jit-tiers")).contains("a.App.main_[0]");
  }

  @Test
  void oneLanguageIsKeptWithTheMarksOfItsStacks() throws IOException {
    Path mixed = file(MIXED);
    assertThat(Footfall.folded(mixed, "--language", "java"))
        .containsOnly(
            entry("app;a.App.main_[j];a.App.work_[j]", 50L),
            entry("app;a.App.main_[j]", 30L),
            entry("app;[truncated];a.App.work_[j];[off-cpu: sleep]", 5L),
            entry("C2;[hidden]", 15L));
    assertThat(Footfall.attempt("report", mixed, "--language", "go").err())
        .contains("no frame is in the language go, only in java, kernel, native");
    Run refused = Footfall.attempt("report", mixed, "--language", "cobol");
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains("--language: 'cobol' is not one of");
  }

  @Test
  void hiddenFramesGoToTheirCallersInAReportAndInADiff() throws IOException {
    Path mixed = file(MIXED);
    assertThat(Footfall.leaves(mixed, "--hide", "work|^sched", "--hide", "deflate"))
        .containsEntry("a.App.main_[j]", 80L);
    assertThat(Footfall.output("diff", mixed, mixed, "--format=folded", "--hide", "deflate"))
        .contains("a.App.main")
        .doesNotContain("deflate");
  }

  @Test
  void aFunctionHasOneNameWhateverItsVersion() throws IOException {
    Path versions =
        file(
            """
            c;main;pthread_cond_wait@@GLIBC_2.3.2 1
            c;main;pthread_cond_wait@GLIBC_2.2.5 2
            c;main;__GI_pthread_cond_wait 4
            c;main;_ZdlPv@@GLIBCXX_3.4 8
            c;main;memcpy@plt 16
            c;main;clo@12 32
            """);
    assertThat(Footfall.leaves(versions))
        .isEqualTo(
            Map.of(
                "pthread_cond_wait", 7L, "operator delete", 8L, "memcpy@plt", 16L, "clo@12", 32L));
  }

  @Test
  void recursionCollapsesWhetherDirectOrMutual() throws IOException {
    Path recursive = file("c;main;f;f;f;g 1\nc;main;a;b;a;b;a;b 2\nc;main;a;b;a;c;a;c 4\n");
    assertThat(Footfall.folded(recursive, "--collapse-recursion"))
        .isEqualTo(Map.of("c;main;f;g", 1L, "c;main;a;b", 2L, "c;main;a;b;a;c", 4L));
  }

  private Path randomRecursion() throws IOException {
    Random random = new Random(20);
    StringBuilder stacks = new StringBuilder();
    for (int stack = 0; stack < 60; stack++) {
      stacks.append("c;main");
      random.ints(1 + random.nextInt(30), 0, 5).forEach(f -> stacks.append(";f").append(f));
      stacks.append(' ').append(1 + random.nextInt(9)).append('\n');
    }
    return file(stacks.toString());
  }

  @Test
  void collapsingChangesNoFunctionsCost() throws IOException {
    Path stacks = randomRecursion();
    assertThat(Footfall.output("report", stacks, "--collapse-recursion"))
        .isEqualTo(Footfall.output("report", stacks));
    assertThat(Footfall.folded(stacks, "--collapse-recursion").keySet())
        .noneMatch(stack -> stack.matches(".*(;f\\d)\\1.*"));
  }

  @Test
  void aDeepTreeIsIndentedWhereItForks() throws IOException {
    String trunk = "c;main" + ";f;g".repeat(500);
    Path deep = file(trunk + ";a;x 3\n" + trunk + ";b 1\n");
    assertThat(Footfall.output("report", deep, "--format=tree").lines().skip(3).map(String::strip))
        .containsExactly(
            "100.00%   0.00%  - c",
            "100.00%   0.00%    main",
            "100.00%   0.00%    f",
            "100.00%   0.00%    g",
            "... 995 frames",
            "100.00%   0.00%    g",
            "100.00%   0.00%    f",
            "100.00%   0.00%    g",
            "75.00%   0.00%    - a",
            "75.00%  75.00%      x",
            "25.00%  25.00%    - b",
            "# --percent-limit 0 shows every frame");
  }

  @Test
  void theViewerShowsWhatTheCommandDoes() throws IOException {
    try (Browser browser = new Browser()) {
      Path mixed = file(MIXED);
      Page page = open(browser, mixed);
      assertThat(page.textContent("#legend")).contains("interpreted");
      page.fill("#hide", "work|^sched");
      assertThat(drawnBy(page)).isEqualTo(foldedBy(mixed, "--hide", "work|^sched"));
      page.fill("#hide", "");
      page.selectOption("#language", "java");
      page.reload();
      page.waitForSelector("#legend li");
      assertThat(drawnBy(page)).isEqualTo(foldedBy(mixed, "--language", "java"));

      Path recursive = file("c;main;f;f;f;g 39\nc;main;a;b;a;b;a;b 21\nc;main;a;b;a;c;a;c 40\n");
      page = open(browser, recursive);
      page.click("#recursion");
      assertThat(drawnBy(page)).isEqualTo(foldedBy(recursive, "--collapse-recursion"));
    }
  }

  private Page open(Browser browser, Path input) {
    Path html = directory.resolve(input.getFileName() + ".html");
    Footfall.output("report", input, "-o", html);
    Page page = browser.open(html);
    page.waitForSelector("#legend li");
    return page;
  }

  /** The stack at each of a hundred places across the flame graph, as its tooltips name it. */
  private static Map<String, Long> drawnBy(Page page) {
    List<?> stacks =
        (List<?>)
            page.evaluate(
                """
                () => Array.from({length: 100}, (_, i) => {
                  const flame = document.getElementById('flame');
                  const tooltip = document.getElementById('tooltip');
                  const box = flame.getBoundingClientRect();
                  const names = [];
                  for (let row = 1; row < 12; row++) {
                    flame.dispatchEvent(new MouseEvent('mousemove', {
                      clientX: box.left + (i + 0.5) * box.width / 100, clientY: box.top + row * 18 + 5}));
                    if (!tooltip.hidden) names.push(tooltip.textContent.split('\\n')[0]);
                  }
                  return names.join(';');
                })
                """);
    Map<String, Long> drawn = new TreeMap<>();
    stacks.forEach(stack -> drawn.merge((String) stack, 1L, Long::sum));
    return drawn;
  }

  /** In percent, for an input whose weights add up to 100. */
  private static Map<String, Long> foldedBy(Path input, String... options) {
    Map<String, Long> stacks = new TreeMap<>();
    Footfall.folded(input, List.of(options))
        .forEach(
            (stack, weight) -> stacks.merge(stack.replaceAll("_\\[\\w]", ""), weight, Long::sum));
    return stacks;
  }
}
