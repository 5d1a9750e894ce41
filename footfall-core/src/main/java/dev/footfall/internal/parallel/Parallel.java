package dev.footfall.internal.parallel;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ChangedFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs numbered tasks on a few threads, of which the caller is one. */
public final class Parallel {
  private Parallel() {}

  public static int defaultThreads() {
    return Runtime.getRuntime().availableProcessors();
  }

  /** Runs tasks {@code 0} to {@code tasks - 1}, and rethrows the first failure. */
  public static void forEach(int threads, int tasks, IntConsumer task) {
    accumulate(threads, tasks, () -> task, IntConsumer::accept);
  }

  /**
   * Gives each thread a state of its own, runs every task on one of them, and returns the states.
   * Which state saw which task varies, so the caller's merge must not depend on that.
   */
  public static <S> List<S> accumulate(
      int threads, int tasks, Supplier<S> newState, ObjIntConsumer<S> task) {
    List<S> states = new ArrayList<>();
    for (int i = Math.max(1, Math.min(threads, tasks)); i > 0; i--) {
      states.add(newState.get());
    }
    AtomicInteger next = new AtomicInteger();
    AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    List<Thread> helpers = new ArrayList<>();
    for (S state : states.subList(1, states.size())) {
      Runnable work = () -> drain(state, task, next, tasks, failure);
      helpers.add(Thread.ofPlatform().daemon().name("footfall-worker").start(work));
    }
    drain(states.getFirst(), task, next, tasks, failure);
    helpers.forEach(Parallel::join);
    Throwable thrown = failure.get();
    if (thrown instanceof Error error) {
      throw error;
    }
    if (thrown != null) {
      throw (RuntimeException) thrown;
    }
    return states;
  }

  /**
   * Starts work that only fills a cache. Its failure is dropped: whoever asks will meet it again.
   */
  public static void inBackground(Runnable work) {
    Thread.ofPlatform().daemon().name("footfall-ahead").start(new FutureTask<>(work, true));
  }

  private static <S> void drain(
      S state,
      ObjIntConsumer<S> task,
      AtomicInteger next,
      int tasks,
      AtomicReference<@Nullable Throwable> failure) {
    try {
      try {
        for (int i = next.getAndIncrement(); i < tasks; i = next.getAndIncrement()) {
          task.accept(state, i);
        }
      } finally {
        ChangedFiles.throwPendingFault();
      }
    } catch (RuntimeException | Error e) {
      failure.compareAndSet(null, e);
      next.set(tasks);
    }
  }

  private static void join(Thread thread) {
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new FootfallException("interrupted");
    }
  }
}
