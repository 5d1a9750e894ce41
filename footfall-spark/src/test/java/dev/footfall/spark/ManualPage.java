package dev.footfall.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Project;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.apache.spark.sql.SparkSession;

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

  /** Compiles statements outside our package, as a user's are, and runs them with a session. */
  static void runJava(String statements, SparkSession spark, Path directory) throws Exception {
    Path source =
        Files.writeString(
            directory.resolve("Example.java"),
            """
            import dev.footfall.spark.*;
            import java.util.*;
            public class Example {
              public static void run(org.apache.spark.sql.SparkSession spark) { %s }
            }
            """
                .formatted(statements));
    String classPath = System.getProperty("java.class.path");
    assertThat(
            ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(System.out, System.err, "-cp", classPath, source.toString()))
        .as("javac's status")
        .isZero();
    URL[] classes = {directory.toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(classes, ManualPage.class.getClassLoader())) {
      loader.loadClass("Example").getMethod("run", SparkSession.class).invoke(null, spark);
    }
  }
}
