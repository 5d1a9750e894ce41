package dev.footfall.internal.flow.trace;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ChangedFiles;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Decodes chunks on a few threads, of which the one that waits for them is one. */
final class Workshop implements AutoCloseable {
  /** A tape and, if the chunk did not fit on it, the decoder that has the rest. */
  record Product(Tape tape, @Nullable FlowDecoder unfinished) {}

  private final Trace trace;
  private final boolean recordsTime;
  private final ConcurrentLinkedDeque<RunCache> idleCaches = new ConcurrentLinkedDeque<>();
  private final ConcurrentLinkedDeque<Tape> idleTapes = new ConcurrentLinkedDeque<>();
  private final @Nullable ThreadPoolExecutor helpers;

  Workshop(Trace trace, boolean recordsTime, int threads) {
    this.trace = trace;
    this.recordsTime = recordsTime;
    helpers =
        threads <= 1
            ? null
            : new ThreadPoolExecutor(
                threads - 1,
                threads - 1,
                0,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                Thread.ofPlatform().daemon().name("footfall-worker").factory());
  }

  FutureTask<Product> order(SegmentPart chunk) {
    Callable<Product> job = () -> ChangedFiles.guard(() -> decode(chunk));
    FutureTask<Product> task = new FutureTask<>(job);
    if (helpers != null) {
      helpers.execute(task);
    }
    return task;
  }

  Product await(FutureTask<Product> task) {
    task.run(); // does nothing if a helper has started it
    for (Runnable other;
        helpers != null && !task.isDone() && (other = helpers.getQueue().poll()) != null; ) {
      other.run();
    }
    try {
      return task.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new FootfallException("interrupted");
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    }
  }

  /** Takes back a played tape, and returns the next one of its chunk, if there is one. */
  @Nullable Product continueAfter(Product played) {
    played.tape.clear();
    if (played.unfinished == null) {
      idleTapes.push(played.tape);
      return null;
    }
    played.unfinished.use(played.tape);
    return fill(played.unfinished, played.tape);
  }

  @Override
  public void close() {
    if (helpers != null) {
      helpers.getQueue().clear();
      helpers.close();
    }
  }

  private Product decode(SegmentPart chunk) {
    RunCache cache = idleCaches.poll();
    Tape idle = idleTapes.poll();
    Tape tape = idle == null ? new Tape() : idle;
    cache = cache == null || cache.isFull() ? new RunCache(trace.image()) : cache;
    return fill(new FlowDecoder(trace, chunk, recordsTime, cache, tape), tape);
  }

  private Product fill(FlowDecoder decoder, Tape tape) {
    if (decoder.fill()) {
      return new Product(tape, decoder);
    }
    idleCaches.push(decoder.cache());
    return new Product(tape, null);
  }
}
