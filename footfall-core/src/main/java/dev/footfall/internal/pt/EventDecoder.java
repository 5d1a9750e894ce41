package dev.footfall.internal.pt;

import static dev.footfall.internal.pt.PacketEvent.NO_ADDRESS;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Turns packets into events: it expands addresses, keeps the clock, joins the packets that belong
 * together, works around errata, and starts again at the next PSB after a bad packet.
 *
 * <p>Outcomes, targets and time are nearly all of a trace, and come in batches.
 */
public final class EventDecoder {
  private final TraceBytes trace;
  private final TraceConfig config;
  private final PacketDecoder packets;
  private final SyncPoints syncPoints;
  private final Lookahead lookahead;
  private final PacketClock clock;

  private final Batch batch = new Batch();
  private final BranchPackets branches = new BranchPackets();
  private final EventBinder binder = new EventBinder();
  private final Map<Integer, Long> eventData = new LinkedHashMap<>();

  private boolean afterOverflow;

  private long lastSync;
  private long mode = PacketFields.MODE_LONG;

  private PacketEvent event = PacketEvent.of(EventType.END, 0, NO_ADDRESS, NO_ADDRESS);

  /** Starts at the PSB at {@code offset}. */
  public EventDecoder(TraceBytes trace, TraceConfig config, long offset) {
    this.trace = trace;
    this.config = config;
    packets = new PacketDecoder(trace, config);
    syncPoints = new SyncPoints(trace);
    lookahead = new Lookahead(trace, config);
    clock = new PacketClock(config);

    lastSync = offset;
    packets.seek(offset);
  }

  public EventType next() {
    batch.size = 0;
    while (true) {
      PacketEvent ready = binder.poll();
      if (ready != null) {
        event = ready;
        return ready.type();
      }
      if (!afterOverflow && binder.isIdle()) {
        fillBatch();
      }
      if (batch.size == 0) {
        interpret(packets.next());
      }
      if (batch.size > 0) {
        batch.close();
        return EventType.BATCH;
      }
    }
  }

  /** The last BATCH. It is reused. */
  public Batch batch() {
    return batch;
  }

  /** The last event other than a BATCH. */
  public PacketEvent event() {
    return event;
  }

  /** Where the last packet read starts. */
  public long offset() {
    return packets.offset();
  }

  /** Where the last PSB read starts. */
  public long syncOffset() {
    return lastSync;
  }

  public PacketClock clock() {
    return clock;
  }

  /** Reads the packets that are events by themselves while nothing else is half done. */
  private void fillBatch() {
    while (batch.room() > 0) {
      packets.readBranches(branches, batch);
      PacketType type = packets.next();
      if (type == PacketType.MTC || type == PacketType.CYC) {
        time(type);
      } else if (type == PacketType.TNT || type == PacketType.LONG_TNT) {
        batch.addOutcomes(packets.payload(), offset());
      } else if (type == PacketType.TIP && packets.variant() != AddressForm.SUPPRESSED.code) {
        batch.add(Batch.TARGET, address(), offset());
      } else {
        packets.seek(offset());
        return;
      }
    }
  }

  /** Adds a common event to the batch, and hands any other to the binder. */
  private void interpret(PacketType type) {
    switch (type) {
      case TNT, LONG_TNT -> outcomes();
      case TIP -> tip();
      case CYC, MTC, TSC, TMA -> time(type);
      case PAD, PSBEND, CORRUPT_TMA -> {}
      case PSB -> sync();
      case FUP -> fup();
      case TIP_PGE -> enable();
      case TIP_PGD -> disable();
      case OVF -> overflow();
      case CFE -> controlEvent();
      case EVD -> eventData.put(packets.variant(), packets.payload());
      case BAD, CUT -> fail(type);
      case END -> binder.addAfterWaiting(here(EventType.END, NO_ADDRESS, NO_ADDRESS));
      default -> report(type);
    }
  }

  private void time(PacketType type) {
    clock.update(type, packets.payload());
    if (clock.isAbsolute()) {
      batch.add(Batch.TIME, clock.tsc(), offset());
    }
  }

  private void outcomes() {
    if (binder.isInTransfer()) {
      fail("a TNT packet comes between a FUP and its TIP");
    } else if (!releaseWaiting() && !(afterOverflow && config.has(Erratum.SKD010))) {
      batch.addOutcomes(packets.payload(), offset());
    }
  }

  private void tip() {
    if (packets.variant() == AddressForm.SUPPRESSED.code) {
      fail("a TIP packet has no address");
    } else if (binder.isInTransfer()) {
      binder.endTransfer(EventType.INTERRUPT, offset(), address());
    } else if (!releaseWaiting()) {
      if (afterOverflow && config.has(Erratum.SKD010)) {
        resume(address());
      } else {
        afterOverflow = false;
        batch.add(Batch.TARGET, address(), offset());
      }
    }
  }

  /**
   * Lets out the events that no FUP came for, if any, and has this packet read again after them.
   */
  private boolean releaseWaiting() {
    if (binder.isIdle()) {
      return false;
    }
    binder.release(NO_ADDRESS);
    packets.seek(offset());
    return true;
  }

  private void fup() {
    long address = address();
    boolean owned = binder.ownsNextFup();
    if (!afterOverflow) {
      binder.fup(address);
    } else if (owned && !config.has(Erratum.SKD010)) {
      binder.fup(address);
    } else if (!config.has(Erratum.APL12) || !lookahead.showsTracingOff(afterPacket())) {
      resume(address);
    }
  }

  private void resume(long address) {
    afterOverflow = false;
    binder.addBeforeWaiting(here(EventType.RESUMED, address, NO_ADDRESS));
    binder.release(address);
  }

  private void enable() {
    afterOverflow = false;
    long address = address();
    if (address == NO_ADDRESS) {
      fail("a TIP.PGE packet has no address");
    } else {
      binder.addAfterWaiting(here(EventType.ENABLED, address, NO_ADDRESS));
    }
  }

  private void disable() {
    long target = address();
    if (binder.isInTransfer()) {
      binder.endTransfer(EventType.DISABLED, offset(), target);
    } else if (!afterOverflow || !(config.has(Erratum.APL11) || config.has(Erratum.SKD010))) {
      binder.addAfterWaiting(here(EventType.DISABLED, NO_ADDRESS, target));
    }
    afterOverflow = false;
  }

  private void overflow() {
    clock.update(PacketType.OVF, 0);
    binder.addAfterWaiting(here(EventType.OVERFLOW, NO_ADDRESS, NO_ADDRESS));
    eventData.clear();
    afterOverflow = true;
    branches.lastAddress = 0;
  }

  /** Reads a PSB+, whose packets restate what holds and report no change. */
  private void sync() {
    lastSync = offset();
    branches.lastAddress = 0;
    afterOverflow = false;
    long at = NO_ADDRESS;
    PacketType type = PacketType.PSB;
    do {
      switch (type) {
        case FUP -> at = address();
        case MODE_EXEC -> mode = packets.payload();
        case MNT -> report(type);
        case PSB, PAD, MODE_TSX, PIP, VMCS, CBR, TSC, TMA, MTC, CYC, CORRUPT_TMA ->
            clock.update(type, packets.payload());
        case OVF, END -> {
          binder.addAfterWaiting(syncEvent(at));
          interpret(type);
          return;
        }
        default -> {
          fail(type);
          return;
        }
      }
      type = packets.next();
    } while (type != PacketType.PSBEND && type != PacketType.PSB);
    if (type == PacketType.PSB) {
      packets.seek(offset());
    } else if (config.has(Erratum.BDM70) && lookahead.showsEnabling(afterPacket())) {
      at = NO_ADDRESS;
    }
    clock.update(PacketType.PSBEND, 0);
    binder.addAfterWaiting(syncEvent(at));
  }

  private PacketEvent syncEvent(long at) {
    return new PacketEvent(EventType.SYNC, lastSync, at, NO_ADDRESS, mode, "");
  }

  private void controlEvent() {
    long payload = packets.payload();
    ControlEvent kind = ControlEvent.of(payload);
    StringBuilder detail = new StringBuilder(ControlEvent.describe(payload));
    for (Map.Entry<Integer, Long> data : eventData.entrySet()) {
      if (!kind.takesData(data.getKey())) {
        fail("an EVD packet does not fit the CFE packet after it");
        return;
      }
      detail.append(' ').append(ControlEvent.describeData(data.getKey(), data.getValue()));
    }
    eventData.clear();
    binder.releaseUnclaimed();
    EventType type = kind.completesInstruction() ? EventType.TRANSFER : EventType.CAUSE;
    boolean ownsFup = (payload & PacketFields.FUP_FOLLOWS) != 0;
    add(type, detail.toString(), ownsFup || type == EventType.CAUSE, ownsFup);
  }

  /** Handles a packet that stands for one event. */
  private void report(PacketType type) {
    long payload = packets.payload();
    String detail = PacketText.fields(type, payload, 0);
    boolean flagged = (packets.variant() & PacketFields.FUP_FOLLOWS) != 0;
    switch (type) {
      case MODE_EXEC -> {
        mode = payload;
        add(EventType.MODE, detail, true, !binder.isInTransfer());
      }
      case MODE_TSX -> transaction(payload);
      case EXSTOP -> add(EventType.EXECUTION_STOP, detail, flagged, flagged);
      case PTW -> add(EventType.PTWRITE, detail, flagged, flagged);
      case TRIG -> {
        boolean ownsFup = (payload & PacketFields.FUP_FOLLOWS) != 0;
        add(EventType.TRIGGER, detail, ownsFup, ownsFup);
      }
      case MWAIT -> add(EventType.MWAIT, detail, true, false);
      case PWRE -> add(EventType.POWER_ENTRY, detail, true, false);
      case PWRX -> {
        binder.releaseUnclaimed();
        add(EventType.POWER_EXIT, detail, false, false);
      }
      case PIP -> add(EventType.PAGING, detail, false, false);
      case VMCS -> add(EventType.VMCS, detail, false, false);
      case STOP -> add(EventType.STOP, detail, false, false);
      case MNT -> add(EventType.MAINTENANCE, detail, false, false);
      case CBR -> {
        clock.update(type, payload);
        add(EventType.FREQUENCY, detail, false, false);
      }
      default -> throw new AssertionError(type);
    }
  }

  private void transaction(long payload) {
    if ((payload & PacketFields.TSX_ABORT) != 0) {
      add(EventType.TRANSACTION_ABORT, "", true, false);
    } else if ((payload & PacketFields.TSX_ACTIVE) != 0) {
      add(EventType.TRANSACTION_BEGIN, "", true, true);
    } else {
      add(EventType.TRANSACTION_COMMIT, "", true, true);
    }
  }

  private void add(EventType type, String detail, boolean placedByFup, boolean ownsFup) {
    PacketEvent reported =
        new PacketEvent(type, offset(), NO_ADDRESS, NO_ADDRESS, packets.payload(), detail);
    if (placedByFup) {
      binder.addWaiting(reported, ownsFup);
    } else {
      binder.add(reported);
    }
  }

  private void fail(PacketType type) {
    fail(
        type.isFailure()
            ? packets.problem(type)
            : "a " + type.label() + " packet comes inside a PSB+");
  }

  private void fail(String cause) {
    binder.addAfterWaiting(
        new PacketEvent(EventType.ERROR, offset(), NO_ADDRESS, NO_ADDRESS, 0, cause));
    eventData.clear();
    afterOverflow = false;
    clock.update(PacketType.OVF, 0);
    long next = syncPoints.afterFailure(offset(), lastSync);
    packets.seek(next == SyncPoints.NONE ? trace.size() : next);
  }

  private long address() {
    if (packets.variant() == AddressForm.SUPPRESSED.code) {
      return NO_ADDRESS;
    }
    branches.lastAddress =
        AddressForm.expand(packets.variant(), packets.payload(), branches.lastAddress);
    return branches.lastAddress;
  }

  private long afterPacket() {
    return offset() + packets.size();
  }

  private PacketEvent here(EventType type, long at, long to) {
    return PacketEvent.of(type, offset(), at, to);
  }
}
