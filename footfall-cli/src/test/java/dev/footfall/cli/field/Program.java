package dev.footfall.cli.field;

import dev.footfall.testing.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * A real program, and what its profile must show.
 *
 * @param warmUp the CPU time after which it is attached to
 */
record Program(
    String name, Setup setup, Client client, Duration warmUp, Bounds launched, Bounds attached) {

  /** Makes the program's inputs in a directory, and returns the command to run there. */
  interface Setup {
    List<Object> commandIn(Path directory) throws IOException;
  }

  /** Drives a running program to its end, and returns what it answered. */
  interface Client {
    Client NONE = _ -> "";

    String drive(Path directory) throws IOException, InterruptedException;
  }

  /**
   * @param function a pattern for a frame that must be in a good part of the samples
   * @param unnamedPercent the most samples that may have a frame with no name
   * @param cutPercent the most samples whose stack may fall short of its root
   * @param trueWarnings a pattern for each warning that this program deserves
   */
  record Bounds(
      String function, double unnamedPercent, double cutPercent, List<String> trueWarnings) {
    static Bounds of(String function, double unnamed, double cut, String... trueWarnings) {
      return new Bounds(function, unnamed, cut, List.of(trueWarnings));
    }
  }

  static Program of(String name, Setup setup, Bounds launched, Bounds attached) {
    return new Program(name, setup, Client.NONE, Duration.ofMillis(300), launched, attached);
  }

  static Program of(String name, Setup setup, Bounds always) {
    return of(name, setup, always, always);
  }

  List<String> commandIn(Path directory) throws IOException {
    return Run.words(setup.commandIn(directory));
  }

  @Override
  public String toString() {
    return name;
  }
}
