package dev.footfall.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A finished command. An argument that is a collection stands for its elements. */
public record Run(int status, String out, String err) {
  private static final int TIMEOUT_SECONDS = 300;

  /** Runs a command that must succeed, and returns its standard output. */
  public static String output(Path directory, Object... command) {
    return outputFrom("", directory, command);
  }

  /** As {@link #output}, with {@code input} on standard input. */
  public static String outputFrom(String input, Path directory, Object... command) {
    Run run = execute(input, directory, words(command));
    if (run.status != 0) {
      throw new AssertionError(words(command) + " exited with " + run.status + ":\n" + run.err);
    }
    return run.out;
  }

  /** Runs a command that may fail. */
  public static Run attempt(Path directory, Object... command) {
    return execute("", directory, words(command));
  }

  public static List<String> words(Object... command) {
    List<String> words = new ArrayList<>();
    for (Object part : command) {
      if (part instanceof Collection<?> several) {
        words.addAll(words(several.toArray()));
      } else {
        words.add(part.toString());
      }
    }
    return words;
  }

  private static Run execute(String input, Path directory, List<String> command) {
    try {
      Path streams = Files.createTempDirectory("footfall-run");
      Path in = Files.writeString(streams.resolve("in"), input);
      Path out = streams.resolve("out");
      Path err = streams.resolve("err");
      try {
        Process process =
            new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectInput(in.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        if (!process.waitFor(TIMEOUT_SECONDS, TimeUnit.SECONDS)) {
          process.descendants().forEach(ProcessHandle::destroyForcibly);
          process.destroyForcibly();
          throw new AssertionError(command + " did not end");
        }
        return new Run(process.exitValue(), read(out), read(err));
      } finally {
        for (Path file : List.of(in, out, err, streams)) {
          Files.deleteIfExists(file);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private static String read(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }
}
