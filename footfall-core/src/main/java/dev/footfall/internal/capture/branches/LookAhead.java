package dev.footfall.internal.capture.branches;

import dev.footfall.internal.capture.stops.StopUser;
import dev.footfall.internal.capture.stops.StoppedThread;
import dev.footfall.internal.diagnostics.Diagnostics;
import java.util.Deque;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;

/** Takes a burst from each stopped thread. */
public final class LookAhead implements StopUser {
  private static final int MAX_NAMED_STRANGERS = 8;

  private final Deque<Emulator> idle = new ConcurrentLinkedDeque<>();
  private final Map<StoppedThread, Emulator> busy = new ConcurrentHashMap<>();
  private final Set<Integer> processesOf32Bits = ConcurrentHashMap.newKeySet();
  private final BurstTally tally = new BurstTally();
  private final BurstWriter writer;
  private final Consumer<StoppedThread> onNewCode;

  /** {@code onNewCode} gets a thread whose process has mapped other code since it was last seen. */
  public LookAhead(BurstWriter writer, Consumer<StoppedThread> onNewCode) {
    this.writer = writer;
    this.onNewCode = onNewCode;
    // Otherwise the first thread to be caught would wait for it.
    idle.add(new Emulator(onNewCode).warmedUp());
  }

  @Override
  public boolean wants(int pid) {
    return writer.hasRoom();
  }

  @Override
  public void visit(StoppedThread thread) {
    if (thread.is64Bit()) {
      Emulator used = idle.pollLast();
      Emulator emulator = used != null ? used : new Emulator(onNewCode);
      emulator.interpret(thread);
      busy.put(thread, emulator);
    } else if (processesOf32Bits.size() < MAX_NAMED_STRANGERS) {
      processesOf32Bits.add(thread.pid());
    }
  }

  @Override
  public void released(StoppedThread thread) {
    Emulator emulator = busy.remove(thread);
    if (emulator != null) {
      tally.add(emulator.burst());
      if (emulator.burst().branchCount() > 0) {
        writer.add(emulator.sampleOf(thread));
      }
      idle.addLast(emulator);
    }
  }

  /** Tells how it went, once the stops have ended. */
  public void report(Diagnostics diagnostics) {
    for (int pid : processesOf32Bits) {
      diagnostics.warn("process " + pid + " is left out: it is a 32-bit program");
    }
    if (tally.isEmpty()) {
      diagnostics.warn("no thread was caught running; record for longer, or raise -F");
    } else {
      diagnostics.note(tally.summary());
    }
  }
}
