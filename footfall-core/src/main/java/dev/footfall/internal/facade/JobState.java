package dev.footfall.internal.facade;

import dev.footfall.FootfallException;
import dev.footfall.Warning;
import dev.footfall.internal.bytes.FilesInUse;
import dev.footfall.internal.diagnostics.Diagnostics;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What the library calls of one exported {@code Job} share. Thread-safe. */
public final class JobState {
  private static final ScopedValue<JobState> CURRENT = ScopedValue.newInstance();

  private final Diagnostics diagnostics = new Diagnostics();
  private final FilesInUse inUse = new FilesInUse();
  private volatile boolean strict;
  private volatile Consumer<String> notices = _ -> {};

  /** The job that this thread is working in, or else a new one that nobody watches. */
  static JobState current() {
    return CURRENT.isBound() ? CURRENT.get() : new JobState();
  }

  public Diagnostics diagnostics() {
    return diagnostics;
  }

  public FilesInUse inUse() {
    return inUse;
  }

  public void setStrict(boolean enabled) {
    strict = enabled;
  }

  public void setNotices(Consumer<String> listener) {
    notices = listener;
  }

  public <R> R call(Supplier<R> work) {
    try {
      R result = ScopedValue.where(CURRENT, this).call(() -> inUse.collectDuring(work));
      failIfStrictAndDamaged();
      return result;
    } finally {
      diagnostics.endStages();
    }
  }

  void notice(String text) {
    notices.accept(text);
  }

  void failIfStrictAndDamaged() {
    if (strict) {
      failIfDamaged(diagnostics);
    }
  }

  static void failIfDamaged(Diagnostics diagnostics) {
    for (Warning warning : diagnostics.messages()) {
      if (warning.severity() == Warning.Severity.DAMAGE) {
        throw new FootfallException(warning.text());
      }
    }
  }
}
