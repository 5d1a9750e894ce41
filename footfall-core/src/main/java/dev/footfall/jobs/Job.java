package dev.footfall.jobs;

import static java.util.Objects.requireNonNull;

import dev.footfall.FootfallException;
import dev.footfall.Warning;
import dev.footfall.internal.diagnostics.Stage;
import dev.footfall.internal.facade.JobState;
import dev.footfall.internal.output.FileKind;
import dev.footfall.internal.output.Output;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The library calls that are made inside {@link #call} or {@link #run}, and their results. None of
 * those results replaces a file that any of the calls has read. Thread-safe, so that another thread
 * can show its {@link #progress}.
 */
public final class Job {
  private final JobState state = new JobState();

  /** A job that has done nothing yet. */
  public Job() {}

  /**
   * Whether damage to an input is a failure, with the text of its warning. No result is then
   * written, and {@link #call} fails at its end. The default is false.
   */
  public Job strict(boolean enabled) {
    state.setStrict(enabled);
    return this;
  }

  /** Lets no result replace this file, although the job may never read it. May be repeated. */
  public Job protect(Path file) {
    state.inUse().add(requireNonNull(file));
    return this;
  }

  /** Lets no result replace a file that this command's words name, or its standard input. */
  public Job protectCommand(List<String> command) {
    state.inUse().addCommand(List.copyOf(command));
    return this;
  }

  /**
   * Tells the listener at once what cannot wait for {@link #warnings}, such as that a recording has
   * failed while its command runs on.
   */
  public Job onNotice(Consumer<String> listener) {
    state.setNotices(requireNonNull(listener));
    return this;
  }

  /** Runs the action whenever {@link #progress} becomes empty, before the job goes on. */
  public Job onIdle(Runnable action) {
    state.diagnostics().whenIdle(requireNonNull(action));
    return this;
  }

  /** Does some of the job's work on this thread, and returns its result. May be repeated. */
  public <R> R call(Supplier<R> work) {
    return state.call(requireNonNull(work));
  }

  /** As {@link #call}, for work without a result. */
  public void run(Runnable work) {
    requireNonNull(work);
    call(() -> {
      work.run();
      return this;
    });
  }

  /**
   * Finds out before long work whether its report can be written.
   *
   * @throws FootfallException if the file cannot be written, or must not be replaced
   */
  public void checkOutput(Path file) {
    new Output(file, FileKind.REPORT, state.inUse()).check();
    Path directory = file.toAbsolutePath().resolveSibling("");
    if (!Files.isWritable(file) && !Files.isWritable(directory)) {
      throw new FootfallException(file + ": cannot be written; choose another place with -o");
    }
  }

  /** Adds a warning of the caller's own, which reports then carry too. */
  public void warn(String text) {
    state.diagnostics().warn(requireNonNull(text));
  }

  /** All warnings so far, those of calls that failed too: oldest first, and each once. */
  public List<Warning> warnings() {
    return state.diagnostics().messages();
  }

  /** What the job is doing now, for people, such as {@code reading perf.data, 40%}. */
  public Optional<String> progress() {
    Stage stage = state.diagnostics().stage();
    return stage == null ? Optional.empty() : Optional.of(stage.describe());
  }
}
