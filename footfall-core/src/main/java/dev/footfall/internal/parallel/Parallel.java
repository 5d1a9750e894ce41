package dev.footfall.internal.parallel;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ChangedFiles;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs numbered tasks on a few threads, of which the caller is one. */
public final class Parallel {
  /** Enough to keep the others busy while one task takes long. */
  private static final int AHEAD_FOR_EACH_THREAD = 16;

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
    if (thrown != null) {
      throw unchecked(thrown);
    }
    return states;
  }

  /**
   * Makes the results of tasks {@code 0} to {@code tasks - 1} on other threads, and gives them to
   * {@code user} on this one, in order. Only a few for each thread are made before they are used.
   */
  public static <T> void inOrder(int threads, int tasks, IntFunction<T> task, Consumer<T> user) {
    inOrder(threads, (long) AHEAD_FOR_EACH_THREAD * threads, tasks, task, user);
  }

  /** The same for large results, of which only {@code ahead} may be in the making or waiting. */
  public static <T> void inOrder(
      int threads, long ahead, int tasks, IntFunction<T> task, Consumer<T> user) {
    ThreadFactory workers = Thread.ofPlatform().daemon().name("footfall-worker").factory();
    try (ExecutorService pool = Executors.newFixedThreadPool(threads, workers)) {
      Deque<Future<T>> pending = new ArrayDeque<>();
      try {
        for (int next = 0; next < tasks || !pending.isEmpty(); ) {
          for (; next < tasks && pending.size() < ahead; next++) {
            int number = next;
            pending.add(pool.submit(() -> checked(task, number)));
          }
          user.accept(resultOf(pending.remove()));
        }
      } finally {
        pending.forEach(unwanted -> unwanted.cancel(false));
      }
    }
  }

  private static <T> T checked(IntFunction<T> task, int number) {
    try {
      return task.apply(number);
    } finally {
      ChangedFiles.throwPendingFault();
    }
  }

  private static <T> T resultOf(Future<T> task) {
    try {
      return task.get();
    } catch (ExecutionException e) {
      throw unchecked(Objects.requireNonNull(e.getCause()));
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  private static RuntimeException unchecked(Throwable thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    return (RuntimeException) thrown;
  }

  private static FootfallException interrupted() {
    Thread.currentThread().interrupt();
    return new FootfallException("interrupted");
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
      throw interrupted();
    }
  }
}
