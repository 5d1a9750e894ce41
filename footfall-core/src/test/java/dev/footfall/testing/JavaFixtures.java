package dev.footfall.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;

/** Builds the programs under {@code fixtures/hotspot}. */
public final class JavaFixtures {
  private JavaFixtures() {}

  /** Compiles a class into {@code directory}, for JDK 17 and later. */
  public static void compile(String className, Path directory) {
    compile(className, 17, directory);
  }

  public static void compile(String className, int release, Path directory) {
    String[] options = {
      "--release",
      String.valueOf(release),
      "-encoding",
      "UTF-8",
      "-sourcepath",
      source(className).getParent().toString(),
      "-d",
      directory.toString(),
      source(className).toString()
    };
    StringWriter messages = new StringWriter();
    PrintWriter out = new PrintWriter(messages, true);
    int status = ToolProvider.findFirst("javac").orElseThrow().run(out, out, options);
    assertThat(status).as(messages.toString()).isZero();
  }

  /** The number of the line that ends with a comment. */
  public static int lineOf(String className, String comment) {
    List<String> lines;
    try {
      lines = Files.readAllLines(source(className));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).endsWith("// " + comment)) {
        return i + 1;
      }
    }
    throw new AssertionError(className + " has no comment " + comment);
  }

  private static Path source(String className) {
    return Project.fixture("hotspot/" + className + ".java");
  }
}
