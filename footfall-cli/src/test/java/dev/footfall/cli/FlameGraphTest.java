package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.testing.RawRecording;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlameGraphTest {
  private static final int ROW = 18;

  @TempDir Path directory;

  private static String tooltipAt(Page page, int x, int row) {
    page.locator("#flame").hover(new Locator.HoverOptions().setPosition(x, row * ROW + 5));
    return page.textContent("#tooltip");
  }

  @Test
  void thePageShowsZoomsAndSearches() {
    Path file = directory.resolve("profile.html");
    Footfall.output("report", Example.INPUT, "-o", file);
    try (Browser browser = new Browser()) {
      Page page = browser.open(file);
      assertThat(tooltipAt(page, 1000, 4)).startsWith("sort_words");

      page.locator("#flame").click(new Locator.ClickOptions().setPosition(100, 4 * ROW + 5));
      assertThat(tooltipAt(page, 1000, 4)).startsWith("count_words");
      page.click("#reset");
      assertThat(tooltipAt(page, 1000, 4)).startsWith("sort_words");

      page.fill("#search", "^compare_l");
      long matched = Footfall.leaves(Example.INPUT).get("compare_letters");
      assertThat(page.textContent("#matched")).contains(Text.percent(matched, Example.SAMPLES));
    }
  }

  @Test
  void markupInANameStaysText() throws IOException {
    String name = "</script><img src=x onerror=alert(1)>";
    Path recording =
        new RawRecording()
            .comm(1, 1, name, true)
            .mmap(1, 2, 0, 99, 0, "/<!--<script>")
            .sample(1, 3, 8)
            .writeTo(directory.resolve("names"));
    Path file = directory.resolve("profile.html");
    Footfall.output("report", recording, "-o", file);
    try (Browser browser = new Browser()) {
      Page page = browser.open(file);

      assertThat(tooltipAt(page, 100, 1)).startsWith(name);
      assertThat(page.textContent("#remarks")).contains("/<!--<script>", "not found");
    }
  }
}
