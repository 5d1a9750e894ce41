package dev.footfall.fuzz;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** One kind of input: where real ones come from, and what reads them. */
interface Target {
  /** Makes real inputs, and the files that must go with them. */
  void makeSeeds(Seeds seeds) throws IOException;

  /** The commands that read {@code input}. Each must succeed on at least one seed. */
  List<Command> commands(Path input, Workspace workspace) throws IOException;

  /** The name that an input is given, where a reader cares. */
  default String fileName(Workspace workspace) throws IOException {
    return "input";
  }

  /** Packages that read only {@link Workspace#files}, so that watching them would be a waste. */
  default List<String> unwatched() {
    return List.of();
  }

  /**
   * What the fuzzer does with one input: by default one of the commands, chosen by the content.
   * Calling the library instead is quicker, and may throw a {@code FootfallException}.
   */
  default void fuzz(byte[] data, Workspace workspace) throws IOException {
    List<Command> commands = commands(workspace.writeInput(fileName(workspace), data), workspace);
    commands.get(Math.floorMod(Arrays.hashCode(data), commands.size())).run();
  }
}
