package dev.footfall.internal.runtime.hotspot;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Tells since when no address of a JVM can have changed its owner.
 *
 * <p>A JVM announces no freeing, but it counts the events that must come first. Code that ran at
 * some time is freed only by a later collection of old objects, or up to JDK 17 by later sweeps. A
 * method is freed only after its class is unloaded or redefined. So while those counts stand still,
 * what is read at an address now is what ran there.
 */
public final class Reuse implements AutoCloseable {
  /** The time since which something holds that has always held. */
  public static final long ALWAYS = Long.MIN_VALUE;

  /** A concurrent collector frees a while after it counts, so what is read then may be dead. */
  private static final long SETTLING_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private static final String SWEEPS = "_ZN14NMethodSweeper11_traversalsE";
  private static final String MARKING_EPOCH = "_ZN9CodeCache9_gc_epochE";
  private static final String LOADED_CLASSES = "_ZZL13next_class_idvE16class_id_counter";
  private static final int LAST_RELEASE_WITH_SWEEPER = 19;
  private static final String REDEFINITIONS = "_ZN11JvmtiExport19_redefinition_countE";

  /** All that JDK 8 and 11 tell of redefinitions. */
  private static final String HAS_REDEFINED = "_ZN11JvmtiExport22_has_redefined_a_classE";

  /** A count, and when its value was first seen. */
  private static final class Count {
    long value;
    long since = ALWAYS;

    /** Since when it has grown by one at most. */
    long nearlySince = ALWAYS;

    void set(long newValue) {
      if (newValue != value) {
        long now = now();
        nearlySince = newValue == value + 1 ? since : now;
        since = now;
        value = newValue;
      }
    }
  }

  private final VmMemory memory;
  private final @Nullable PerfCounters counters;
  private final long collectionsAddress;
  private final boolean hasSweeper;
  private final long sweepsAddress;
  private final long cyclesAddress;
  private final long redefinitionsAddress;
  private final long hasRedefinedAddress;
  private final boolean timesRemarks;
  private final Count collections = new Count();

  /** Changes at the end of each pause that can free code. No address is reused before that. */
  private final Count oldPauses = new Count();

  private final Count unloadedClasses = new Count();
  private final Count sweeps = new Count();
  private final Count redefinitions = new Count();

  Reuse(VmMemory memory, VmStructs structs, LibJvm library, int release, int pid) {
    this.memory = memory;
    hasSweeper = release <= LAST_RELEASE_WITH_SWEEPER;
    long heap = memory.u64(structs.address("Universe::_collectedHeap"));
    memory.require(heap != 0, heap);
    collectionsAddress = heap + structs.offset("CollectedHeap::_total_collections");
    sweepsAddress = library.addressOf(SWEEPS);
    // Shenandoah counts no collections. Up to JDK 17, each loading of a class has to stand in for
    // one.
    cyclesAddress =
        VmFlag.isSet(memory, structs, "UseShenandoahGC")
            ? library.addressOf(hasSweeper ? LOADED_CLASSES : MARKING_EPOCH)
            : 0;
    redefinitionsAddress = library.addressOf(REDEFINITIONS);
    hasRedefinedAddress = release <= 11 ? library.addressOf(HAS_REDEFINED, Byte.BYTES) : 0;
    timesRemarks = release > 8;
    counters = PerfCounters.of(memory, structs, pid);
  }

  /** The present, on the clock that a recording's samples have. */
  public static long now() {
    return System.nanoTime();
  }

  /** Reads the counts. The answers below hold up to the last call. */
  public void observe() {
    collections.set(memory.buffer(collectionsAddress, Integer.BYTES).getInt());
    sweeps.set(variable(sweepsAddress));
    if (counters != null) {
      observe(counters);
    } else {
      assumeUnloadingAt(collections.value + variable(cyclesAddress));
    }
    // A JVM that does not count redefinitions frees their methods in its next old collection.
    boolean hasRedefined =
        hasRedefinedAddress != 0 && memory.buffer(hasRedefinedAddress, 1).get() != 0;
    redefinitions.set(hasRedefined ? 1 + oldPauses.value : variable(redefinitionsAddress));
  }

  /** Makes the answers hold up to the end of a JVM that has exited. */
  public void observeExit() {
    long pauses = oldPauses.value;
    collections.set(collections.value + 1);
    if (counters != null && counters.takeFinalValues()) {
      observe(counters);
    } else {
      assumeUnloadingAt(pauses + 1);
    }
    sweeps.set(sweeps.value + (oldPauses.value == pauses ? 0 : 1));
  }

  /** Collector 0 is the young one of every heap, and frees neither classes nor code. */
  private void observe(PerfCounters from) {
    from.list();
    long paused = from.sum("sun.gc.collector.1.time", "sun.gc.collector.2.time");
    long unloaded = from.value("java.cls.unloadedClasses");
    // G1 unloads classes in its remark pauses, for which JDK 8 has no counter.
    oldPauses.set(timesRemarks ? paused : paused + unloaded);
    unloadedClasses.set(unloaded);
  }

  private void assumeUnloadingAt(long count) {
    oldPauses.set(count);
    unloadedClasses.set(count);
  }

  /** Whatever ran from this time on at an address of the code cache is what is there now. */
  public long codeSince() {
    long collected = collectedSince();
    // The sweeper takes two rounds to free code, or one if a collection has unloaded it.
    return sweepsAddress == 0
        ? collected
        : Math.max(sweeps.nearlySince, Math.min(sweeps.since, collected));
  }

  /** Whatever method ran from this time on has not been freed, if it has this lifetime. */
  public long methodsSince(Lifetime lifetime) {
    return switch (lifetime) {
      case ARCHIVED -> ALWAYS;
      // A redefined method that was still running waits for a later collection.
      case PERMANENT ->
          redefinitions.value == 0 ? ALWAYS : Math.max(redefinitions.since, oldPauses.since);
      case UNLOADABLE ->
          Math.max(
              methodsSince(Lifetime.PERMANENT), Math.min(unloadedClasses.since, collectedSince()));
    };
  }

  /**
   * A method that was at an address at this time or later, and is there now, was there in between.
   * A permanent one needs two redefinitions to give way to another and come back.
   */
  public long unbrokenSince(Lifetime lifetime) {
    return lifetime == Lifetime.PERMANENT ? redefinitions.nearlySince : methodsSince(lifetime);
  }

  /** Whether a compiled method that was in the code cache at some time must still be there. */
  public boolean keepsCodeSeenAt(long time) {
    return hasSweeper
        ? sweepsAddress != 0 && time >= sweeps.since
        : isSettled(oldPauses.since, time);
  }

  /** Whether a method that was alive at some time must still be there. */
  public boolean keepsMethodSeenAt(long time, Lifetime lifetime) {
    if (!hasFreed(lifetime)) {
      return true;
    }
    long changed = Math.max(redefinitions.since, unloadedClasses.since);
    return isSettled(Math.max(changed, oldPauses.since), time);
  }

  /** Whether any method with this lifetime may ever have been freed. */
  boolean hasFreed(Lifetime lifetime) {
    return methodsSince(lifetime) != ALWAYS;
  }

  /** A number that changes whenever methods may have been freed. */
  public long methodChanges() {
    return unloadedClasses.value + redefinitions.value;
  }

  /** What was running survives a marking that is under way. Shenandoah counts no collections. */
  private long collectedSince() {
    return collections.value == 0 ? oldPauses.since : Math.min(oldPauses.since, collections.since);
  }

  private static boolean isSettled(long lastChange, long time) {
    return lastChange + SETTLING_NANOS <= time;
  }

  /** 0 for one that has no symbol. */
  private long variable(long address) {
    return address == 0 ? 0 : memory.buffer(address, Long.BYTES).getLong();
  }

  @Override
  public void close() {
    if (counters != null) {
      counters.close();
    }
  }
}
