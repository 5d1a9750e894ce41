package dev.footfall.spark;

import dev.footfall.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.util.regex.Pattern;

/** The manual's page on Spark. */
final class ManualPage {
  private ManualPage() {}

  static String text() throws IOException {
    return Files.readString(Project.root().resolve("docs/spark.md"));
  }

  static String firstExample(String language) throws IOException {
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(text())
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }
}
