package dev.footfall.internal.runtime;

import java.lang.invoke.MethodHandles;
import java.util.concurrent.CompletableFuture;

/** Work that a watcher does while a recording is set up, as a short run would not wait for it. */
public final class WarmUp {
  private CompletableFuture<Void> work = CompletableFuture.completedFuture(null);

  public void start(Runnable job) {
    work =
        CompletableFuture.runAsync(
            job, task -> Thread.ofPlatform().name("footfall-warm-up").daemon().start(task));
  }

  /** Call it from {@link Watcher#endRound}: the first round ends before the command starts. */
  public void await() {
    work.join();
  }

  /** Initializes classes that {@code access} may use, and loads those nested in them. */
  public static void load(MethodHandles.Lookup access, Class<?>... classes) {
    try {
      for (Class<?> each : classes) {
        Class<?>[] _ = access.ensureInitialized(each).getNestMembers();
      }
    } catch (IllegalAccessException e) {
      throw new LinkageError("a class is out of the reach of " + access, e);
    }
  }
}
