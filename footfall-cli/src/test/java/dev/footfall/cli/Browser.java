package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import dev.footfall.testing.Tools;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A headless browser. Closing it checks that no page logged an error or used the network. */
final class Browser implements AutoCloseable {
  private final Playwright playwright;
  private final com.microsoft.playwright.Browser browser;
  private final List<String> problems = new ArrayList<>();

  /** Chromium. */
  Browser() {
    this(Tools.require("chromium"), false);
  }

  private Browser(Path program, boolean isFirefox) {
    playwright =
        Playwright.create(
            new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    BrowserType.LaunchOptions options = new BrowserType.LaunchOptions().setExecutablePath(program);
    // That channel drives an unpatched Firefox, over WebDriver BiDi.
    browser =
        isFirefox
            ? playwright.firefox().launch(options.setChannel("moz-firefox"))
            : playwright.chromium().launch(options);
  }

  static Browser firefox() {
    return new Browser(Tools.require("firefox-esr"), true);
  }

  Page open(Path file) {
    Page page = browser.newPage();
    page.onPageError(problems::add);
    page.onDialog(dialog -> problems.add("dialog " + dialog.message()));
    page.onConsoleMessage(message -> {
      if (message.type().equals("error")) {
        problems.add("console " + message.text());
      }
    });
    page.onRequest(request -> {
      if (!request.url().startsWith("file:") && !request.url().startsWith("data:")) {
        problems.add("request " + request.url());
      }
    });
    page.navigate(file.toUri().toString());
    return page;
  }

  @Override
  public void close() {
    playwright.close();
    assertThat(problems).isEmpty();
  }
}
