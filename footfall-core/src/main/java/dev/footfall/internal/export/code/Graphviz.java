package dev.footfall.internal.export.code;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.FootfallException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Has Graphviz's {@code dot} draw a graph. */
final class Graphviz {
  private static final int TIME_LIMIT_SECONDS = 20;

  private Graphviz() {}

  /** The picture as an {@code svg} element. Fails, with the reason, if there is none. */
  static String svg(String graph) {
    Process dot;
    try {
      dot =
          new ProcessBuilder("dot", "-Tsvg").redirectError(ProcessBuilder.Redirect.DISCARD).start();
    } catch (IOException e) {
      throw new FootfallException(
          "the graph is not drawn: install Graphviz, so that dot is on the PATH");
    }
    CompletableFuture.delayedExecutor(TIME_LIMIT_SECONDS, TimeUnit.SECONDS)
        .execute(dot::destroyForcibly);
    try {
      // dot reads a whole graph before it writes, so neither pipe can fill up and block the other.
      try (OutputStream input = dot.getOutputStream()) {
        input.write(graph.getBytes(UTF_8));
      }
      String picture = new String(dot.getInputStream().readAllBytes(), UTF_8).strip();
      if (!picture.contains("<svg") || !picture.endsWith("</svg>")) {
        throw failure();
      }
      return picture.substring(picture.indexOf("<svg"));
    } catch (IOException e) {
      throw failure();
    } finally {
      dot.destroyForcibly();
    }
  }

  private static FootfallException failure() {
    return new FootfallException(
        "the graph is not drawn: dot failed or took over "
            + TIME_LIMIT_SECONDS
            + " s; --format dot gives its input");
  }
}
