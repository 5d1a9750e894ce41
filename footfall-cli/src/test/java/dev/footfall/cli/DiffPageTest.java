package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Drives the page of a comparison in headless Chromium. */
class DiffPageTest {
  private static final int ROW = 18;

  @TempDir Path directory;

  private Page open(Browser browser, String before, String after) throws IOException {
    Path file = directory.resolve("diff.html");
    Path earlier = Files.writeString(directory.resolve("before"), before);
    Footfall.output(
        "diff", earlier, Files.writeString(directory.resolve("after"), after), "-o", file);
    Page page = browser.open(file);
    page.waitForSelector("#legend li");
    return page;
  }

  /** Red minus blue, for each pixel of a row of frames. */
  private static List<Integer> tints(Page page, int row) {
    Object tints =
        page.evaluate(
            """
            y => {
              const canvas = document.getElementById('flame');
              const { data } = canvas.getContext('2d').getImageData(0, y, canvas.width, 1);
              return Array.from({ length: canvas.width }, (_, x) => data[4 * x] - data[4 * x + 2]);
            }\
            """,
            row * ROW + 1);
    return ((List<?>) tints).stream().map(Integer.class::cast).toList();
  }

  private static String tooltipAt(Page page, int x, int row) {
    page.locator("#flame").hover(new Locator.HoverOptions().setPosition(x, row * ROW + 5));
    return page.textContent("#tooltip");
  }

  private static String noisy(int sign) {
    StringBuilder stacks = new StringBuilder();
    for (int i = 0; i < 60; i++) {
      stacks.append("app;main;f" + i + " " + (1000 + (i % 2 == 0 ? 35 : -35) * sign) + "\n");
    }
    return stacks.toString();
  }

  @Test
  void noiseIsGreyAndARealChangeLeadsHoweverSmallItIs() throws IOException {
    try (Browser browser = new Browser()) {
      Page equal = open(browser, noisy(1), noisy(-1));
      for (int row = 0; row < 4; row++) {
        assertThat(tints(equal, row)).containsOnly(0);
      }
      assertThat(tooltipAt(equal, 5, 3)).contains("f0", "Verdict: noise");
      assertThat(equal.locator("#changes li").count()).isZero();

      Page page =
          open(browser, noisy(1) + "app;main;tuned 700\n", noisy(-1) + "app;main;tuned 90\n");
      assertThat(page.textContent("#summary")).startsWith("less costly").endsWith("tuned");
      assertThat(page.locator("#changes li").allTextContents())
          .containsExactly("-1.00% fastertuned");
      page.keyboard().press("3");
      assertThat(page.locator("#functions tbody tr").first().textContent())
          .startsWith("faster")
          .contains("tuned");
    }
  }

  @Test
  void theRootTheTableAndTheDetailsAgreeWithTheHeader() throws IOException {
    try (Browser browser = new Browser()) {
      Page page =
          open(
              browser,
              "app;main;a 3200\napp;main;b 3200\napp;main;c 3600\n",
              "app;main;a 5200\napp;main;b 4400\napp;main;c 3600\n");

      assertThat(page.textContent("#summary")).startsWith("more costly by 32.00%");
      assertThat(tints(page, 0).get(5)).isPositive();
      assertThat(tooltipAt(page, 5, 0)).contains("+32.00% of the whole", "Verdict: more costly");
      assertThat(tooltipAt(page, 5, 3)).contains("Verdict: slower");

      page.locator("#changes button").first().click();
      page.keyboard().press("3");
      assertThat(page.textContent("#details h2")).isEqualTo("a");
      assertThat(page.textContent("#cost")).contains("32.00%52.00%+20.00%Self");
      assertThat(page.textContent("#callers")).contains("32.00%52.00%+20.00%main");
      assertThat(page.textContent("#functions tr.chosen")).contains("+20.00%32.00%52.00%");
    }
  }
}
