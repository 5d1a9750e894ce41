package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.testing.Project;
import dev.footfall.testing.RawRecording;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The listings of {@code annotate} and {@code inspect}, as text and as a page. */
class CodePageTest {
  @TempDir static Path directory;
  private static Path branches;
  private static Browser browser;

  @BeforeAll
  static void start() {
    branches = compile(Project.fixture("inspect/branches.c"), "-O2", "-g", "-no-pie");
    browser = new Browser();
  }

  @AfterAll
  static void stop() {
    if (browser != null) {
      browser.close();
    }
  }

  @Test
  void aLoopHasTheWeightOfAllItsBlocks() throws IOException {
    Path recording = everyBlockSampled("grid");
    JsonText grid = JsonText.parse(Footfall.output("annotate", recording, "--format", "json"));
    Map<String, Long> weights = new HashMap<>();
    Map<String, String> labels = new HashMap<>();
    for (JsonText block : grid.get("blocks").items()) {
      weights.put(block.get("address").text(), (long) weights.size() + 1);
      labels.put(block.get("address").text(), block.get("label").text());
    }
    String text = Footfall.output("annotate", recording);
    Page page = open("annotate", recording);

    assertThat(grid.get("loops").items()).hasSizeGreaterThan(1);
    for (JsonText loop : grid.get("loops").items()) {
      List<JsonText> blocks = loop.get("blocks").items();
      long total = blocks.stream().mapToLong(block -> weights.get(block.text())).sum();
      String share = Text.percent(total, grid.get("weight").number());
      String label = labels.get(loop.get("header").text());
      assertThat(text).containsPattern(share + " +[\\d.]+%  " + label + " ");

      page.click(".loops tr:has(td:first-child:text-is('" + share + "')) td > a");
      assertThat(page.textContent(":target")).contains("loop " + label + ": " + share);
      assertThat(
              page.evaluate(
                  """
                  [...document.querySelectorAll('tbody:has(.label)')].filter(
                    block => getComputedStyle(block).backgroundColor !== 'rgba(0, 0, 0, 0)').length
                  """))
          .isEqualTo(blocks.size());
    }
    assertThat(page.locator(".loops td:first-child").allTextContents())
        .map(share -> -Double.parseDouble(share.replace("%", "")))
        .isSorted();
    page.click(".lines a");
    assertThat(page.locator("tr.instruction:target").count()).isOne();
  }

  @Test
  void aSwitchListsAllItsTargetsHottestFirst() throws IOException {
    String text = Footfall.output("annotate", everyBlockSampled("dense"));
    String targets = text.substring(text.indexOf("; switch")).split("B\\d+:", 2)[0];

    List<Integer> blocks =
        Pattern.compile("B(\\d+) [\\d.]+%")
            .matcher(targets)
            .results()
            .map(match -> Integer.parseInt(match.group(1)))
            .toList();
    assertThat(blocks.reversed()).hasSize(14).isSorted();
  }

  @Test
  void everyJumpHasADirectionAndEveryBlockItsWaysInAndItsLine() throws IOException {
    // More crossing jumps than there are lanes.
    String jumps =
        IntStream.range(0, 20)
            .mapToObj(i -> "l%d: if (x == %d) goto l%d;\n".formatted(i, i, (i + 11) % 20))
            .collect(Collectors.joining());
    Path source =
        Files.writeString(
            directory.resolve("jumps.c"), "volatile int x;\nint main(void) {\n" + jumps + "}\n");
    List<String> lines =
        Footfall.output("inspect", compile(source, "-O0", "-g"), "main").lines().toList();

    assertThat(lines)
        .filteredOn(line -> line.matches(".* j\\w+ 0x.*"))
        .hasSizeGreaterThan(19)
        .allSatisfy(line -> {
          long from = Long.parseLong(line.strip().split(" ", 2)[0], 16);
          long to = Long.parseLong(line.replaceAll(".* 0x(\\w+) .*", "$1"), 16);
          assertThat(line).contains(to <= from ? "↑" : "↓");
        });
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).matches(".* B\\d+:  .*")) {
        assertThat(lines.get(i)).containsPattern("entry|from B");
        assertThat(lines.get(i + 1)).contains("# jumps.c:");
      }
    }
  }

  @Test
  void noLinkIsDeadNoBoxOverlapsAndNoCodeIsCutOff() {
    Page page = open("inspect", branches, "--all");

    assertThat(page.locator("svg .edge").count()).isGreaterThan(50);
    assertThat(
            page.evaluate(
                """
                [...document.querySelectorAll('a')].map(link => link.getAttribute('href'))
                  .filter(href => !document.getElementById(href.slice(1)))
                """))
        .isEqualTo(List.of());
    assertThat(
            page.evaluate(
                """
                [...document.querySelectorAll('svg')].some(svg => {
                  const boxes = [...svg.querySelectorAll('rect')].map(box => box.getBBox());
                  return boxes.some(a => boxes.some(b => a !== b && a.x < b.x + b.width
                    && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height));
                })
                """))
        .isEqualTo(false);
    for (int width : new int[] {1280, 400}) {
      page.setViewportSize(width, 800);
      assertThat(
              page.evaluate(
                  """
                  [...document.querySelectorAll('html, .code')]
                    .filter(pane => pane.scrollWidth > pane.clientWidth).length
                  """))
          .isEqualTo(0);
    }
  }

  @Test
  void aConstantIsNoAddressInCodeThatCanBeLoadedAnywhere() throws IOException {
    Path source =
        Files.writeString(
            directory.resolve("constant.c"),
            "long count = 1;\nint main(void) { return count + *(volatile long *) 0x18; }\n");

    assertThat(Footfall.output("inspect", compile(source, "-O1", "-fPIE", "-pie"), "main"))
        .contains("[0x18]\n", "<count>");
  }

  /** A recording with one sample in a function's first block, two in its second, and so on. */
  private static Path everyBlockSampled(String function) throws IOException {
    RawRecording recording =
        new RawRecording().comm(1, 1, "app", true).mmap(1, 2, 0x400000, 0x10000, 0, branches + "");
    List<JsonText> blocks =
        JsonText.parse(Footfall.output("inspect", branches, function, "--format", "json"))
            .get("blocks")
            .items();
    for (int i = 0; i < blocks.size(); i++) {
      for (int sample = 0; sample <= i; sample++) {
        recording.sample(1, 3, Long.decode(blocks.get(i).get("address").text()));
      }
    }
    return recording.writeTo(directory.resolve(function + ".data"));
  }

  private static Path compile(Path source, String... flags) {
    Path program = directory.resolve(source.getFileName() + ".out");
    Run.output(directory, Tools.require("gcc"), List.of(flags), source, "-o", program);
    return program;
  }

  private static Page open(Object... command) {
    Path file = directory.resolve("page.html");
    Footfall.output(List.of(command), "-o", file);
    return browser.open(file);
  }
}
