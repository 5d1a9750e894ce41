package dev.footfall.internal.pt;

import static dev.footfall.internal.pt.PacketEvent.NO_ADDRESS;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts together the events that take several packets.
 *
 * <p>A FUP gives the place of the packets just before it. If none of them owns it, it is the source
 * of an asynchronous transfer, whose target the next TIP or TIP.PGD gives.
 */
final class EventBinder {
  /** Far more than can share a FUP; it bounds memory on nonsense. */
  private static final int MOST_WAITING = 64;

  private final ArrayDeque<PacketEvent> ready = new ArrayDeque<>();
  private final List<PacketEvent> waiting = new ArrayList<>();
  private boolean fupIsOwned;
  private long source = NO_ADDRESS;

  boolean isIdle() {
    return ready.isEmpty() && waiting.isEmpty() && !isInTransfer();
  }

  /** Whether a FUP is waiting for its TIP. */
  boolean isInTransfer() {
    return source != NO_ADDRESS;
  }

  boolean ownsNextFup() {
    return fupIsOwned;
  }

  @Nullable PacketEvent poll() {
    return ready.poll();
  }

  /** An event that needs no FUP. It keeps its place behind those that do. */
  void add(PacketEvent event) {
    if (waiting.isEmpty() && !isInTransfer()) {
      ready.add(event);
    } else {
      addWaiting(event, false);
    }
  }

  /** An event that takes its address from the next FUP, and may be the sole reason for it. */
  void addWaiting(PacketEvent event, boolean ownsFup) {
    waiting.add(event);
    fupIsOwned |= ownsFup;
    if (waiting.size() > MOST_WAITING) {
      release(NO_ADDRESS);
    }
  }

  void fup(long address) {
    source = fupIsOwned ? NO_ADDRESS : address;
    release(address);
  }

  /** Ends a transfer. Packets between its FUP and its TIP describe the state at its target. */
  void endTransfer(EventType type, long offset, long target) {
    ready.add(PacketEvent.of(type, offset, source, target));
    source = NO_ADDRESS;
    release(type == EventType.INTERRUPT ? target : NO_ADDRESS);
  }

  /** Adds an event that no FUP can be shared across. */
  void addAfterWaiting(PacketEvent event) {
    source = NO_ADDRESS;
    release(NO_ADDRESS);
    ready.add(event);
  }

  /** Puts an event before those that are waiting for a FUP. */
  void addBeforeWaiting(PacketEvent event) {
    ready.add(event);
  }

  /**
   * Lets out events that would have shared a FUP, when it is clear that none is coming for them.
   */
  void releaseUnclaimed() {
    if (!fupIsOwned && !isInTransfer()) {
      release(NO_ADDRESS);
    }
  }

  void release(long address) {
    for (PacketEvent event : waiting) {
      ready.add(event.placedAt(address));
    }
    waiting.clear();
    fupIsOwned = false;
  }
}
