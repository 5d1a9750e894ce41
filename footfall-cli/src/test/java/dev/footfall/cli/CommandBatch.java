package dev.footfall.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Runs many commands in one JVM, since under emulation starting one takes most of a run. Each line
 * of its input is a name and a command's words, separated by tabs. It writes NAME.out, NAME.err and
 * NAME.status.
 */
final class CommandBatch {
  private CommandBatch() {}

  public static void main(String[] args) throws IOException {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      String[] words = line.split("\t", -1);
      int status;
      try (OutputStream out = Files.newOutputStream(Path.of(words[0] + ".out"));
          OutputStream err = Files.newOutputStream(Path.of(words[0] + ".err"))) {
        status = Main.run(Arrays.copyOfRange(words, 1, words.length), out, err);
      }
      Files.writeString(Path.of(words[0] + ".status"), Integer.toString(status));
    }
  }
}
