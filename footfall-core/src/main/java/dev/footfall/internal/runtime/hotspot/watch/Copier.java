package dev.footfall.internal.runtime.hotspot.watch;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.runtime.hotspot.journal.JournalWriter;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;

/** The thread that reads JVMs, so that the one that empties the kernel's buffers is never late. */
final class Copier implements Runnable {
  /** Past this, samples are not looked at. Most of them point only to code that is known. */
  private static final long MAX_WAITING_WORDS = 8 << 20;

  private final List<WatchedJvm> watched = new CopyOnWriteArrayList<>();
  private final AtomicLong waitingWords = new AtomicLong();
  private final Semaphore work = new Semaphore(0);
  private final JournalWriter journal = new JournalWriter();
  private final ByteSink entries = new ByteSink();
  private final CompletableFuture<Void> done = new CompletableFuture<>();
  private volatile boolean stopping;

  private Copier() {}

  static Copier start() {
    Copier copier = new Copier();
    Thread.ofPlatform().name("footfall-jvm-reader").daemon().start(copier);
    return copier;
  }

  void watch(WatchedJvm jvm) {
    watched.add(jvm);
    wake();
  }

  void offer(WatchedJvm jvm, Sample sample) {
    if (jvm.hasEnded()) {
      return;
    }
    if (waitingWords.get() < MAX_WAITING_WORDS) {
      Sighting sighting = new Sighting(sample);
      waitingWords.addAndGet(sighting.words.length);
      jvm.add(sighting);
    } else {
      jvm.skip();
    }
  }

  void wake() {
    work.release();
  }

  /** The journal's entries since the last call. */
  synchronized byte[] takeEntries() {
    byte[] taken = entries.toArray();
    entries.clear();
    return taken;
  }

  /** Returns after one last round. */
  void stop() {
    stopping = true;
    wake();
    done.join();
  }

  @Override
  public void run() {
    try {
      for (boolean last = false; !last; ) {
        work.acquireUninterruptibly();
        work.drainPermits();
        last = stopping;
        for (WatchedJvm jvm : watched) {
          serve(jvm, last);
        }
      }
      done.complete(null);
    } catch (RuntimeException | Error e) {
      done.completeExceptionally(e);
    }
  }

  private void serve(WatchedJvm jvm, boolean last) {
    jvm.keep(takeWaiting(jvm), journal);
    if (last || jvm.hasEnded()) {
      takeWaiting(jvm);
      watched.remove(jvm);
      jvm.close();
    }
    synchronized (this) {
      entries.bytes(journal.take());
    }
  }

  private List<Sighting> takeWaiting(WatchedJvm jvm) {
    List<Sighting> sightings = jvm.takeWaiting();
    for (Sighting sighting : sightings) {
      waitingWords.addAndGet(-sighting.words.length);
    }
    return sightings;
  }
}
