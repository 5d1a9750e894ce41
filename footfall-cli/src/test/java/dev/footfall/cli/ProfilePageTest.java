package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Mouse;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.BoundingBox;
import com.microsoft.playwright.options.MouseButton;
import dev.footfall.testing.Project;
import dev.footfall.testing.RawRecording;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** How the profile page behaves from one step to the next. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ProfilePageTest {
  private static final int ROW = 18;
  private static final long SECOND = 1_000_000_000;

  // In the example's program: two instructions of compare_letters, on lines 47 and 46.
  private static final long COMPARISON = 0x401125;
  private static final long STEP = 0x40112f;

  @TempDir Path directory;
  private Browser browser;
  private Page page;

  Browser launch() {
    return new Browser();
  }

  @BeforeAll
  void start() {
    browser = launch();
  }

  @AfterAll
  void stop() {
    if (browser != null) {
      browser.close();
    }
  }

  @Test
  void eachStepIsOneHistoryEntry() throws IOException {
    open(twoThreads());
    List<Runnable> steps =
        List.of(
            () -> page.locator("#search").pressSequentially("comp"),
            () -> drag(0.1, 0.5, MouseButton.LEFT),
            () -> drag(0.2, 0.6, MouseButton.LEFT),
            () -> page.locator("#hide").pressSequentially("main"),
            () -> page.click("#recursion"),
            () -> press("early 1"),
            () -> clickFrame(2));
    String[] before = new String[steps.size()];
    for (int i = 0; i < before.length; i++) {
      before[i] = fragment();
      steps.get(i).run();
      assertThat(fragment()).as("step " + i).isNotEqualTo(before[i]);
    }
    clickFrame(2);
    press("Flame graph");

    for (int i = before.length - 1; i >= 0; i--) {
      page.evaluate("() => new Promise(done => { onpopstate = () => done(); history.back(); })");
      assertThat(fragment()).as("back over step " + i).isEqualTo(before[i]);
    }
    assertThat(page.inputValue("#search")).isEmpty();
  }

  @Test
  void aSelectionChangesOnlyAsAsked() throws IOException {
    open(twoThreads());
    type("#from", "2");
    type("#to", "4");
    type("#from", "6");
    String summary = page.textContent("#summary");
    assertThat(summary).startsWith("35 samples").contains("from 6.");

    drag(0.5, 0.5, MouseButton.LEFT);
    page.mouse().down();
    page.dispatchEvent("#tracks canvas", "pointercancel");
    page.mouse().up();
    type("#from", "900");
    assertThat(page.textContent("#refusal")).startsWith("Not changed");
    page.evaluate("() => { oncontextmenu = () => false; }");
    drag(0.2, 0.7, MouseButton.RIGHT);
    assertThat(page.textContent("#summary")).isEqualTo(summary);

    press("All time");
    assertThat(page.textContent("#summary")).startsWith("40 samples");
  }

  @Test
  void codeFollowsTheThreadAndTheTime() throws IOException {
    open(twoThreads());
    openFunction("compare_letters");
    assertThat(hotLines()).containsExactly("75.00%wordcount.c:47", "25.00%wordcount.c:46");

    press("late 2");
    assertThat(hotLines()).containsExactly("100.00%wordcount.c:46");
    press("late 2");
    type("#from", "20.5");
    assertThat(hotLines()).containsExactly("50.00%wordcount.c:47", "50.00%wordcount.c:46");
  }

  @Test
  void codeFollowsTheFocusAndAnInlinedFunctionOpensOnItsOwnLines() {
    open(Example.INPUT, "--focus", "^hash$", "--source-dir", Example.DIRECTORY);
    openFunction("hash");
    assertThat(page.textContent("#code"))
        .contains("100.00% inlined in insert", "This code has 100.00% self.", "imul")
        .doesNotContain("table[slot]");

    page.click("#lines button");
    assertThat(isInView("#code tr.chosen")).isTrue();
  }

  @Test
  void anotherEventHasItsOwnCodeAndKeepsTheSelection() {
    Tools.assumeRecording();
    Path program = directory.resolve("faults");
    Path recording = directory.resolve("faults.data");
    Run.output(
        directory,
        Tools.require("gcc"),
        "-O1",
        "-g",
        Project.fixture("inspect/faults.c"),
        "-o",
        program);
    Footfall.output(
        "record", "-e", "cpu-clock", "-e", "page-faults", "-o", recording, "--", program);
    open(recording);
    clickFrame(1);
    drag(0.05, 1, MouseButton.LEFT);
    String selection = fragment().substring(1);
    String from = page.inputValue("#from");

    page.selectOption("#event", "page-faults");
    assertThat(fragment()).contains(selection);
    assertThat(page.inputValue("#from")).isEqualTo(from);
    assertThat(page.textContent("#notices")).isEmpty();
    openFunction("touch");
    String self = page.textContent("#functions .chosen td");
    assertThat(page.textContent("#code")).contains("This code has " + self + " self.");
    assertThat(hotLines()).containsExactly(self + "faults.c:9");
  }

  @Test
  void aSearchCountsNoThreadAndTellsOfABadPattern() throws IOException {
    open(twoThreads());
    press("Functions");
    page.fill("#search", "early");
    assertThat(page.textContent("#matched")).isEqualTo("Matched 0.00%");
    assertThat(page.textContent("#functions")).contains("No function in the selection matches");
    page.fill("#search", "shared(");
    assertThat(page.textContent("#notices")).contains("not a regular expression");
  }

  @Test
  void everyCallerCanBeSeenAndAHiddenChoiceIsTold() throws IOException {
    open(folded(60, "app;caller%d;shared 1\n", ""));
    openFunction("shared");
    press("10 more callers");
    assertThat(page.locator("#callers tr").count()).isEqualTo(60);
    page.fill("#hide", "shared");
    assertThat(page.textContent("#notices")).contains("shared is hidden");
  }

  @Test
  void theCodesShareIsExplainedBesideTheFunctions() {
    open(Example.INPUT);
    openFunction("insert");
    assertThat(page.textContent("#code"))
        .contains(page.textContent("#functions .chosen td") + " self and ", "inlined in it");
  }

  @Test
  void aDeepFrameStaysInView() throws IOException {
    String deep = IntStream.range(0, 150).mapToObj(i -> ";f" + i).collect(Collectors.joining());
    open(folded(0, "", "app" + deep + " 5\n"));
    clickFrame(120);
    assertThat(isRowInView(120)).isTrue();
    reload();
    assertThat(isRowInView(120)).isTrue();

    press("Functions");
    assertThat(page.evaluate("document.querySelector('main').scrollTop")).isEqualTo(0);
    press("Flame graph");
    assertThat(isRowInView(120)).isTrue();
  }

  @Test
  void aLateRowStaysInViewAndTheFocusGoesToItsDetailsAndBack() throws IOException {
    open(folded(300, "app;f%1$d %1$d\n", ""));
    press("Functions");
    press("100 more functions");
    page.locator("#functions button:text-is('f7')").press("Enter");
    assertThat(page.evaluate("document.activeElement.matches('#details h2')")).isEqualTo(true);
    assertThat(isInView("#functions .chosen")).isTrue();

    page.keyboard().press("Escape");
    assertThat(page.isVisible("#details")).isFalse();
    assertThat(page.evaluate("document.activeElement.outerHTML")).isEqualTo("<button>f7</button>");
    page.keyboard().press("Enter");
    reload();
    assertThat(isInView("#functions .chosen")).isTrue();
  }

  @Test
  void anyOfManyThreadsCanBeChosenAndStaysInView() throws IOException {
    RawRecording recording = new RawRecording();
    for (int thread = 1; thread <= 80; thread++) {
      recording.comm(thread, 1, "worker", true).sample(thread, SECOND * thread, 8);
    }
    open(recording.writeTo(directory.resolve("threads")));
    press("16 more threads");
    page.locator("#tracks div button").last().click();
    reload();

    assertThat(page.textContent("#summary")).matches("1 sample.* in worker \\d+");
    assertThat(isInView("#tracks [aria-pressed=true]")).isTrue();
  }

  @Test
  void anInputWithNoThreadsHasNoRowForThem() throws IOException {
    open(
        Files.writeString(
            directory.resolve("profile.cpuprofile"),
            """
            {"nodes": [{"id": 1, "callFrame": {"functionName": "(root)"}, "children": [2]},
                       {"id": 2, "callFrame": {"functionName": "work"}}],
             "startTime": 0, "endTime": 3000, "samples": [2, 2], "timeDeltas": [1000, 1000]}
            """));
    page.focus("#flame");
    page.keyboard().press("ArrowDown");
    assertThat(page.textContent("#tooltip")).startsWith("work");
    page.keyboard().press("2");
    assertThat(page.locator("#flame").boundingBox().height).isEqualTo(2 * ROW);
  }

  /** One sample a second: 30 on one line in a thread, then 10 on another line in another. */
  private Path twoThreads() throws IOException {
    RawRecording recording = new RawRecording().comm(1, 1, "early", true).comm(2, 1, "late", true);
    for (int pid = 1; pid <= 2; pid++) {
      recording.mmap(pid, 2, 0x400000, 0x10000, 0, Example.BINARY.toString());
    }
    recording.sample(1, SECOND, COMPARISON);
    for (int i = 2; i <= 40; i++) {
      recording.sample(i <= 30 ? 1 : 2, SECOND * (i + 1) + SECOND / 4, i <= 30 ? COMPARISON : STEP);
    }
    return recording.writeTo(directory.resolve("two-threads"));
  }

  private Path folded(int count, String line, String rest) throws IOException {
    String lines =
        IntStream.rangeClosed(1, count).mapToObj(line::formatted).collect(Collectors.joining());
    return Files.writeString(directory.resolve("stacks.folded"), lines + rest);
  }

  private void open(Object... arguments) {
    Path file = directory.resolve("profile.html");
    Footfall.output("report", List.of(arguments), "-o", file);
    if (page == null) {
      page = browser.open(file);
    } else {
      page.navigate(file.toUri().toString()); // a new window takes Firefox seconds
    }
    page.waitForSelector("#legend li");
  }

  private void reload() {
    page.reload();
    page.waitForSelector("#legend li");
  }

  private String fragment() {
    return (String) page.evaluate("location.hash");
  }

  private void press(String text) {
    page.locator("button:visible", new Page.LocatorOptions().setHasText(text)).first().click();
  }

  private void type(String field, String text) {
    page.locator(field).selectText();
    page.keyboard().type(text);
    page.press(field, "Enter");
  }

  private void openFunction(String name) {
    press("Functions");
    page.click("#functions td button:text-is('" + name + "')");
  }

  private List<String> hotLines() {
    return page.locator("#lines tr").allTextContents();
  }

  private void clickFrame(int row) {
    page.locator("#flame").click(new Locator.ClickOptions().setPosition(20, row * ROW + 5));
  }

  private void drag(double from, double to, MouseButton button) {
    BoundingBox track = page.locator("#tracks canvas").first().boundingBox();
    page.mouse().move(track.x + from * track.width, track.y + 5);
    page.mouse().down(new Mouse.DownOptions().setButton(button));
    page.mouse().move(track.x + to * track.width, track.y + 5);
    page.mouse().up(new Mouse.UpOptions().setButton(button));
  }

  private boolean isInView(String selector) {
    return isOnTop(selector, "box.height / 2");
  }

  private boolean isRowInView(int row) {
    return isOnTop("#flame", String.valueOf(row * ROW + 5));
  }

  private boolean isOnTop(String selector, String offset) {
    return (Boolean)
        page.locator(selector)
            .evaluate(
                """
                element => {
                  const box = element.getBoundingClientRect();
                  return element.contains(document.elementFromPoint(box.x + 9, box.y + %s));
                }\
                """
                    .formatted(offset));
  }
}
