package dev.footfall.internal.runtime.hotspot.watch;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.runtime.hotspot.BlobCode;
import dev.footfall.internal.runtime.hotspot.Bytecodes;
import dev.footfall.internal.runtime.hotspot.stack.JvmCode;
import org.jspecify.annotations.Nullable;

/** The code of the watched JVMs, read when a walk first reaches it. */
final class WatchedCode implements JvmCode {
  private final IntObjectHashMap<WatchedJvm> byPid;
  private @Nullable CodeKeeper keeper;
  private @Nullable Carriers carriers;
  private int tid;
  private long time;
  private long epoch;

  WatchedCode(IntObjectHashMap<WatchedJvm> byPid) {
    this.byPid = byPid;
  }

  @Override
  public void moveTo(int pid, long newTime) {
    WatchedJvm jvm = byPid.get(pid);
    keeper = jvm == null ? null : jvm.keeperFor(newTime);
    carriers = jvm == null ? null : jvm.carriers;
    time = newTime;
    epoch = jvm == null ? 0 : jvm.lookedAt();
  }

  @Override
  public long epoch() {
    return epoch;
  }

  @Override
  public void begin(Sample sample) {
    tid = sample.tid();
    moveTo(sample.pid(), sample.time());
    if (keeper != null) {
      keeper.keepName(sample.ip(), true);
    }
  }

  @Override
  public void reached(long place) {
    if (keeper != null) {
      keeper.keepName(place, false);
    }
  }

  @Override
  public @Nullable Readings readingsOfHeap() {
    return carriers == null ? null : carriers.around(tid, time);
  }

  @Override
  public boolean isGenerated(long address) {
    return keeper != null && keeper.isGenerated(address);
  }

  @Override
  public @Nullable BlobCode codeAt(long address) {
    return keeper == null ? null : keeper.codeAt(time, address, false);
  }

  @Override
  public @Nullable BlobCode runningAt(long pc) {
    return keeper == null ? null : keeper.codeAt(time, pc, true);
  }

  @Override
  public @Nullable Bytecodes methodAt(long handle) {
    return keeper == null ? null : keeper.methodAt(time, handle);
  }
}
