package dev.footfall.fuzz;

import dev.footfall.recordings.RecordingPacker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Where a target makes its seeds. They are kept until its {@code seeds} directory is deleted. */
public final class Seeds {
  /** Makes some seeds. */
  @FunctionalInterface
  interface Recipe {
    void make() throws IOException;
  }

  static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

  private final Path checkout;
  private final Workspace workspace;
  private final boolean quick;

  private Seeds(Path checkout, Workspace workspace, boolean quick) {
    this.checkout = checkout;
    this.workspace = workspace;
    this.quick = quick;
  }

  /** Runs in a {@link Sandbox}. The arguments are the checkout, and then {@link Options}. */
  public static void main(String[] args) throws IOException {
    Options options = Options.parse(List.of(args).subList(1, args.length));
    for (String name : options.targets()) {
      ensure(Targets.named(name), Path.of(args[0]), options.workspace(name), options.quick());
    }
  }

  /** A quick run leaves out the {@link #optional} seeds. */
  private static void ensure(Target target, Path checkout, Workspace workspace, boolean quick)
      throws IOException {
    Path finished = workspace.file(quick ? "quick.made" : "all.made");
    if (Files.exists(finished) && Files.exists(workspace.seeds())) {
      return;
    }
    for (Path directory : List.of(workspace.seeds(), workspace.files())) {
      Workspace.delete(directory);
      Files.createDirectories(directory);
    }
    target.makeSeeds(new Seeds(checkout, workspace, quick));
    Files.writeString(finished, "");
  }

  /** Where to write a seed. */
  Path seed(String name) {
    return workspace.seeds().resolve(name);
  }

  /** Where to write a file that goes with the seeds. */
  Path file(String name) {
    return workspace.file(name);
  }

  void add(Path existing) throws IOException {
    Files.copy(existing, workspace.seeds().resolve(existing.getFileName()));
  }

  /** Adds the sample of one of our formats, expanded so that damage reaches its records. */
  void addStored(String name) {
    new RecordingPacker().uncompress(fixture("formats/" + name + ".data"), seed(name));
  }

  /** Adds an uncompressed recording of a command. */
  void record(String name, List<String> options, Object... command) throws IOException {
    footfall("record", "--compression-level=0", options, "-o", seed(name), "--", List.of(command));
  }

  /** Compiles a fixture into the directory of {@link #file}. */
  void compileJava(String source) throws IOException {
    run(JAVA.resolveSibling("javac"), "-d", ".", fixture(source));
  }

  /** Copies a file that goes with the seeds. */
  Path keep(Path existing) throws IOException {
    return Files.copy(existing, workspace.files().resolve(existing.getFileName()));
  }

  Path fixture(String name) {
    return checkout.resolve("fixtures").resolve(name);
  }

  Path example(String name) {
    return checkout.resolve("examples").resolve(name);
  }

  /** A file that may be absent, so is for {@link #optional} seeds. */
  Path shared(String name) {
    return checkout.resolveSibling("shared").resolve(name);
  }

  /** For seeds that take seconds, or need a tool, a privilege or {@code ../shared}. */
  void optional(String what, Recipe recipe) {
    try {
      if (!quick) {
        recipe.make();
      }
    } catch (IOException e) {
      System.err.println("left out " + what + ": " + e);
    }
  }

  /** Runs a program in the directory of {@link #file}. */
  void run(Object... command) throws IOException {
    runInto(file("stdout"), command);
  }

  /** As {@link #run}, and keeps its standard output. */
  void runInto(Path output, Object... command) throws IOException {
    List<String> words = Command.of(command).words();
    ProcessBuilder builder = new ProcessBuilder(words).directory(workspace.files().toFile());
    Process process =
        builder.redirectOutput(output.toFile()).redirectError(file("stderr").toFile()).start();
    if (process.onExit().join().exitValue() != 0) {
      Files.delete(output);
      throw new IOException(words + " failed: " + Files.readString(file("stderr")));
    }
  }

  void footfall(Object... words) throws IOException {
    Command.Outcome outcome = Command.of(words).run();
    if (!outcome.succeeded()) {
      throw new IOException(outcome.messages());
    }
  }
}
