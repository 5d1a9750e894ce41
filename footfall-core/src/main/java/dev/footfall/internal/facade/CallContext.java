package dev.footfall.internal.facade;

import static java.util.Objects.requireNonNull;

import dev.footfall.internal.bytes.OutputFile;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.output.FileKind;
import dev.footfall.internal.output.Output;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/**
 * What one library call and its result have in common: the warnings, and the files that were read.
 * Every result is written through it, so that none replaces an input or hides damage. Thread-safe.
 */
public final class CallContext {
  private final JobState job = JobState.current();
  private final Diagnostics diagnostics = new Diagnostics(job.diagnostics());
  private final boolean strict;

  /** For a call that begins now, as part of the current job. */
  public CallContext(boolean strict) {
    this.strict = strict;
  }

  public Diagnostics diagnostics() {
    return diagnostics;
  }

  public List<String> warnings() {
    return diagnostics.texts();
  }

  /** Takes on the warnings and the inputs of a result that has become a part of this one. */
  public void adopt(CallContext other) {
    other.diagnostics.messages().forEach(each -> diagnostics.add(each.severity(), each.text()));
    if (!other.job.equals(job)) {
      job.inUse().addAll(other.job.inUse());
    }
  }

  /** Those of the whole job, for a report that carries them. */
  public List<String> jobWarnings() {
    return job.diagnostics().texts();
  }

  /** Tells the job's listener what cannot wait for the end. */
  public void notice(String text) {
    job.notice(text);
  }

  /** Does work that opens inputs. A strict call then fails if any was damaged. */
  public <R> R read(Supplier<R> work) {
    R result = job.inUse().collectDuring(work);
    if (strict) {
      JobState.failIfDamaged(diagnostics);
    }
    return result;
  }

  /** As {@link #read}, for work without a result. */
  public void run(Runnable work) {
    read(() -> {
      work.run();
      return this;
    });
  }

  public void write(Path file, FileKind kind, OutputFile.Content content) {
    job.failIfStrictAndDamaged();
    new Output(requireNonNull(file), kind, job.inUse())
        .write(out -> {
          write(out, content);
          job.failIfStrictAndDamaged();
        });
  }

  public void write(OutputStream out, OutputFile.Content content) throws IOException {
    requireNonNull(out);
    job.failIfStrictAndDamaged();
    try {
      // A streamed result opens binaries and sources while it is written.
      run(() -> {
        try {
          content.writeTo(out);
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      });
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }
}
