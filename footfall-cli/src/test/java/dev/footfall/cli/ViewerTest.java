package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.BoundingBox;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.testing.Project;
import dev.footfall.testing.RawRecording;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Drives the HTML report in headless Chromium. */
class ViewerTest {
  private static final int ROW = 18;
  private static final long SECOND = 1_000_000_000;

  @TempDir Path directory;
  private Browser browser;

  @BeforeEach
  void start() {
    browser = new Browser();
  }

  @AfterEach
  void stop() {
    if (browser != null) {
      browser.close();
    }
  }

  private Page open(Object... command) {
    Path file = directory.resolve("profile.html");
    Footfall.output(List.of(command), "-o", file);
    Page page = browser.open(file);
    page.waitForSelector("#legend li");
    return page;
  }

  private static String tooltipAt(Page page, int x, int row) {
    page.locator("#flame").hover(new Locator.HoverOptions().setPosition(x, row * ROW + 5));
    return page.textContent("#tooltip");
  }

  private static void press(Page page, String button) {
    page.getByRole(AriaRole.BUTTON, new Page.GetByRoleOptions().setName(button).setExact(true))
        .first()
        .click();
  }

  private static String shareOf(String regex) {
    long samples =
        Footfall.folded(Example.INPUT).entrySet().stream()
            .filter(stack -> stack.getKey().matches(regex))
            .mapToLong(stack -> stack.getValue())
            .sum();
    return Text.percent(samples, Example.SAMPLES);
  }

  private static int colourAt(Page page, int x, int row, int channel) {
    return (Integer)
        page.evaluate(
            "([x, y, c]) => document.getElementById('flame').getContext('2d').getImageData(x, y, 1, 1).data[c]",
            List.of(x, row * ROW + 1, channel));
  }

  @Test
  void theFlameGraphZoomsAndSearchesAndItsViewSurvivesAReload() {
    Page page = open("report", Example.INPUT);
    assertThat(tooltipAt(page, 1000, 4))
        .startsWith("sort_words")
        .contains(shareOf(".*;sort_words.*"));

    page.locator("#flame").click(new Locator.ClickOptions().setPosition(100, 4 * ROW + 5));
    page.fill("#search", "^co(mp|mes)");
    page.reload();
    page.waitForSelector("#legend li");

    assertThat(tooltipAt(page, 1000, 4)).startsWith("count_words");
    assertThat(page.textContent("#matched")).contains(shareOf(".*;co(mp|mes).*"));
    page.click("#reset");
    assertThat(tooltipAt(page, 1000, 4)).startsWith("sort_words");
  }

  @Test
  void theInvertedGraphStartsWithTheHottestFunctionAndTheKeyboardWalksIt() {
    Page page = open("report", Example.INPUT);
    page.keyboard().press("2");
    page.focus("#flame");

    page.keyboard().press("ArrowDown");
    assertThat(page.textContent("#tooltip"))
        .startsWith("compare_letters")
        .contains(shareOf(".*;compare_letters"));
    page.keyboard().press("ArrowDown");
    assertThat(page.textContent("#tooltip")).startsWith("comes_first").contains("inlined");
    page.keyboard().press("Enter");
    assertThat(page.textContent("#details h2")).isEqualTo("comes_first");
    page.keyboard().press("Escape");
    assertThat(page.isVisible("#details")).isFalse();
  }

  @Test
  void theTableSortsAndOpensCallersCalleesAndCode() {
    Page page = open("report", Example.INPUT, "--source-dir", Example.DIRECTORY);
    press(page, "Functions");
    assertThat(page.textContent("#functions tbody tr"))
        .contains("compare_letters", shareOf(".*;compare_letters"));
    press(page, "Function");
    assertThat(page.textContent("#functions tbody tr")).contains("_start");

    press(page, "insert");

    assertThat(page.textContent("#callers"))
        .startsWith(shareOf(".*;count_words;insert.*") + "count_words");
    assertThat(page.textContent("#callees")).contains(shareOf(".*;insert;hash_\\[i]") + "hash");
    assertThat(page.textContent("#details"))
        .contains("wordcount.c:", "while (table[slot].count", "imul");
    assertThat(page.textContent("#embedded")).contains("and source text");
  }

  @Test
  void sourceTextIsEmbeddedOnlyOnRequest() {
    assertThat(Footfall.output("report", Example.INPUT, "--format", "html"))
        .contains("imul")
        .doesNotContain("table[slot]");
    assertThat(Footfall.output("report", Example.INPUT, "--format", "html", "--no-code"))
        .doesNotContain("imul");
  }

  @Test
  void draggingSelectsATimeAndClickingAThread() throws IOException {
    RawRecording recording = new RawRecording().comm(1, 1, "early", true).comm(2, 1, "late", true);
    for (int i = 0; i < 30; i++) {
      recording.sample(i < 20 ? 1 : 2, SECOND * (i < 20 ? 1 + i : 50 + i), 8);
    }
    Page page = open("report", recording.writeTo(directory.resolve("threads")));
    BoundingBox track = page.locator("#tracks canvas").first().boundingBox();

    page.mouse().move(track.x + track.width / 2, track.y + 5);
    page.mouse().down();
    page.mouse().move(track.x + track.width + 5, track.y + 5);
    page.mouse().up();
    assertThat(page.textContent("#summary")).startsWith("10 samples");
    assertThat(tooltipAt(page, 10, 1)).startsWith("late");

    page.click("#reset");
    press(page, "66.67% early 1");
    assertThat(page.textContent("#summary")).startsWith("20 samples");
    page.fill("#to", "9.5");
    page.keyboard().press("Enter");
    assertThat(page.textContent("#summary")).startsWith("10 samples");
  }

  @Test
  void everyEventIsThereWithItsOwnWeight() {
    Path recording = Project.shared("corpus/perf-data/perf.data.hw_and_sw-3.4");
    Page page = open("report", recording);

    for (JsonText event :
        JsonText.parse(Footfall.output("info", recording, "--json")).get("events").items()) {
      String name = event.get("name").text();
      if (event.get("samples").number() > 0) {
        page.selectOption("#event", name);
        assertThat(page.textContent("#summary"))
            .startsWith(Text.grouped(event.get("samples").number()) + " samples of " + name);
      }
    }
  }

  @Test
  void itFitsANarrowWindowAndTurnsDark() {
    Page page = open("report", Example.INPUT);
    page.setViewportSize(360, 640);
    press(page, "Functions");
    press(page, "merge");
    assertThat(page.evaluate("document.documentElement.scrollWidth")).isEqualTo(360);

    press(page, "Flame graph");
    int light = colourAt(page, 5, 0, 0);
    press(page, "Theme");
    assertThat(colourAt(page, 5, 0, 0)).isLessThan(100).isLessThan(light);
    assertThat(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        .isEqualTo("rgb(23, 25, 29)");
  }

  @Test
  void aComparisonIsRedWhereItGrewAndBlueWhereItShrank() throws IOException {
    Path before =
        Files.writeString(
            directory.resolve("before"), "app;grew 3000\napp;same 3000\napp;shrank 3000\n");
    Path after =
        Files.writeString(
            directory.resolve("after"), "app;grew 4000\napp;same 3000\napp;shrank 2000\n");
    Page page = open("diff", before, after);

    assertThat(tooltipAt(page, 100, 2)).contains("grew", "+33.33% of itself");
    assertThat(colourAt(page, 100, 2, 0)).isGreaterThan(colourAt(page, 100, 2, 2));
    assertThat(colourAt(page, 1150, 2, 0)).isLessThan(colourAt(page, 1150, 2, 2));
    press(page, "Functions");
    assertThat(page.locator("#functions tbody tr").allTextContents())
        .anyMatch(row -> row.startsWith("slower") && row.contains("grew"))
        .anyMatch(row -> row.startsWith("noise") && row.contains("same"));
  }

  @Test
  void markupInANameStaysTextInEveryView() throws IOException {
    String name = "</script><img src=x onerror=alert(1)><!--\"'/*DATA*/";
    Page page =
        open("report", Files.writeString(directory.resolve("<b>"), name + ";" + name + " 5\n"));

    assertThat(tooltipAt(page, 100, 2)).startsWith(name);
    press(page, "Functions");
    press(page, name);
    assertThat(page.textContent("#details h2")).isEqualTo(name);
    assertThat(page.locator("img, b").count()).isZero();
  }
}
